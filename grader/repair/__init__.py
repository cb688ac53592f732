"""Searches for the small edit that makes wrong code right, so that a finding can stand on the line to change.

- `locate.py` decides whether to search, to mend a typo (`typos.py`) or to trace a cell (`tracing.py`). Start there.
- `syntax/` reads the student's own text into trees, and says what each name stands for.
- `candidates/` proposes small edits.
- `ranking.py` orders them by what a person would do (`idioms.py`), and by what the evidence says (`clues.py`).
- `search.py` tries them in order, built many at a time (`switch.py`, `batches.py`) and run cheaply (`trials.py`).
- `findings.py` folds what the winning edit cures into one finding.
"""
