"""Reads CUDA as the student wrote it, with no preprocessor, so that every node has its true line and column.

- `grammar.py` runs tree-sitter, within limits, and `parser.py` turns its trees into those of `tree.py`.
- `names.py` says what each name stands for, and `program.py` which parts the student wrote.
"""
