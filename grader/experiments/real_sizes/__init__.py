"""Holds code for any shape to the whole range of sides, and to later calls. Start at `plan.py`.

shapes.py    the shapes to try
sampling.py  a device that runs only some blocks of a large launch
verdicts.py  says what one call shows
calls.py     makes calls, and gets to the bottom of one that goes wrong
"""
