"""Hands grades back to a course system.

`export.py` fills in a gradebook, `sources.py` serves a similarity checker, and `gradescope/` is the autograder.
"""

from grader.gradebook.export import ExportSummary, export_grades

__all__ = ["ExportSummary", "export_grades"]
