"""Finds the code and the written answers in one student's upload. Start at `read.py`."""
