"""Bounds our own reading of a student's text, which happens outside the sandbox.

Matching brackets takes quadratic time on text made for the purpose. A real program takes a few milliseconds.
"""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

CPU_SECONDS = 5.0
_deadline = ContextVar("deadline", default=math.inf)


class TooComplexError(Exception):
    pass


@contextmanager
def budget() -> Iterator[None]:
    previous = _deadline.set(time.thread_time() + CPU_SECONDS)
    try:
        yield
    except RecursionError:
        raise TooComplexError from None
    finally:
        _deadline.reset(previous)


def check_budget() -> None:
    if time.thread_time() > _deadline.get():
        raise TooComplexError
