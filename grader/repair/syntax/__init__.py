"""Reads CUDA as the student wrote it, with no preprocessor, so that every node has its true line and column.

The reader knows the C++ that a first assignment uses. A statement that it does not know is kept whole and never edited.
"""
