"""Turns the files of an upload into plain text. Start at `documents.py`."""
