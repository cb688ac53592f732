"""Splits a class's folder or a course system's download into one upload for each student. Start at `split.py`."""
