"""Searches for the small edit that makes wrong code right, so that a finding can stand on the line to change.

syntax/      reads the student's own text into trees, and says what each name stands for
candidates/  proposes small edits
ranking.py   orders them by what a person would do, and by what the evidence (clues.py) says
switch.py    builds many edits into one program
search.py    tries them in order. Start there.
findings.py  folds what the winning edit cures into one finding
"""
