"""One class for each way into a student's code: a host function, a libwb `main`, a bare kernel, or a program."""

from grader.experiments.entries.base import SubmissionRunner

__all__ = ["SubmissionRunner"]
