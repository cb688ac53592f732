"""Finds each answer in the text, and marks it. Start at `criteria.py`."""
