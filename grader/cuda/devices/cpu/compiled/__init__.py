"""Runs the blocks of a long launch as machine code, on every core, with every address checked.

`translation.py` writes a kernel as C++. It gets each instruction's arithmetic by running the interpreter's own code
on the stand-ins of `symbolic.py`, whose steps are the functions of `primitives.h`. `library.py` builds that with
the other headers, and `passes.py` runs it. Whatever goes wrong in a block is left to the interpreter.

A new row of `operations/` translates by itself, if it does not branch on values and uses only those functions.
"""
