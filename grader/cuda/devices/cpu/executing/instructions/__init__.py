"""Turns each PTX statement into Python functions that act on a whole group of threads."""
