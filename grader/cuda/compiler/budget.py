"""Limits the work that we do on a student's text outside the sandbox.

Matching brackets takes quadratic time on text made for the purpose. The work is counted and not timed, so that a slow
machine gives the same verdict as a fast one.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

MAX_STEPS = 10_000_000  # a step is about one look at a token; a lab takes a few thousand
_steps_left: ContextVar[int | None] = ContextVar("steps_left", default=None)


class TooComplexError(Exception):
    """The text needs more steps, or deeper recursion, than any real program does."""


@contextmanager
def step_budget() -> Iterator[None]:
    """Allows the code inside to spend `MAX_STEPS`."""
    previous = _steps_left.set(MAX_STEPS)
    try:
        yield
    except RecursionError:
        raise TooComplexError from None
    finally:
        _steps_left.reset(previous)


def spend(steps: int) -> None:
    """Counts work against the budget, if there is one, and raises TooComplexError when it is used up."""
    left = _steps_left.get()
    if left is None:
        return
    if steps > left:
        raise TooComplexError
    _steps_left.set(left - steps)
