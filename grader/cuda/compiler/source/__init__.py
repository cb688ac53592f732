"""Reads the source files: preprocessing, top-level declarations, and the side that each belongs to."""
