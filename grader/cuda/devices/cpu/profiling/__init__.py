"""Counts what one block of a launch does, without computing its results and without any memory.

slicing.py   Keeps only the instructions that decide branches and addresses, so a block of any launch runs in moments.
requests.py  Works out what the memory instructions ask of the hardware, from a sample of their addresses.
profiler.py  Runs the slice, and adds up the counts.
records.py   What comes out.
"""
