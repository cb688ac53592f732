"""Grades CUDA matrix multiplication assignments. What `__all__` names is public; the rest may change."""

from importlib import import_module
from typing import TYPE_CHECKING

from grader.errors import UsageError
from grader.version import __version__

if TYPE_CHECKING:
    from grader.api import Criterion, Finding, Result, Rubric, Section, grade_submission, load_rubric, read_result

__all__ = [
    "Criterion",
    "Finding",
    "Result",
    "Rubric",
    "Section",
    "UsageError",
    "__version__",
    "grade_submission",
    "load_rubric",
    "read_result",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """The API loads on first use, since the compile server and the GPU's process import this package too."""
        if name not in __all__:
            raise AttributeError(f"module 'grader' has no attribute {name!r}")
        return getattr(import_module("grader.api"), name)
