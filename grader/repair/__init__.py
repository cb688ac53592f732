"""Searches for the small edits that make wrong code right, so that a finding can stand on each line to change.

- `locate.py` decides whether to search (`scope.py`), to mend a typo (`typos.py`) or to trace a cell (`tracing.py`).
- `descent.py` takes one step after another, and works out which mistakes they mended. Start there.
- `syntax/` reads the student's own text into trees, and says what each name stands for.
- `candidates/` proposes small edits.
- `ranking.py` orders them by what a person would do (`idioms.py`), and by what the evidence says (`clues.py`).
- `search.py` tries them in order, built many at a time (`switch.py`, `batches.py`) and run cheaply (`trials.py`).
- `progress.py` measures how much of a product a run gets right, and `effects.py` says from that whether an edit helps.
- `findings.py` folds what the edits cure into one finding for each mistake.
"""
