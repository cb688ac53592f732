"""Decides what to build and run, and keeps what it saw as evidence. Start at `plan.py`.

The same kernel is run in up to four ways, so that a mistake in the host code can be told from one in the kernel:

    own       the student's host code with the student's kernel
    replay    the student's kernel, grid and block, with memory that we set up
    standard  the student's kernel with our grid, block and memory
    stub      the student's host code with a stub in place of the kernel

`entries/` has one class for each way into the student's code, and `opening.py` chooses it. Those classes make single
runs with `host_runs/` and `launching/`, and `products/` works out what a run computed. Nothing here knows of points or
wording.
"""
