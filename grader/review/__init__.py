"""Lets a person decide what the grader would not. It needs only the folder that `grade` wrote.

`store.py` reads and saves, `agenda.py` groups what is open, `deciding.py` and `mending.py` hold the rules of a
decision, and `scores.py` reads a typed score. None of them prints or prompts: `terminal/` and `grader/web/review/` do.
"""
