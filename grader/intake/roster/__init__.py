"""Reads the list of a class's students from a CSV file. Start at `students.py`."""
