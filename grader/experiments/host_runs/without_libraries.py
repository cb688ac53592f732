"""Tests whether P comes from a library, by running again while the library sees only zeros.

A product that the student's kernels computed stays right, even if the code checks it against a library's. One that a
library computed does not, however it then passed through kernels and copies.
"""

from collections.abc import Callable

from msgspec.structs import replace

from grader.cuda.runtime.trace import CallKind
from grader.experiments.evidence import HostTrace
from grader.experiments.host_runs.host_result import HostResult

Kinds = frozenset[CallKind]
PRODUCTS: Kinds = frozenset({"multiply"})
# Kernels may fairly rely on the others, as to transpose an input. They are tested only if no kernel made the product.
ALL_COMPUTATIONS: Kinds = PRODUCTS | {"library"}
RunWithout = Callable[[Kinds], HostResult]


def has_calls(trace: HostTrace | None, kinds: Kinds) -> bool:
    """Returns whether the code made a call of one of these kinds that did its work."""
    return trace is not None and any(call.kind in kinds and not call.error for call in trace.calls)


def with_needed_calls(trace: HostTrace, kinds: Kinds) -> HostTrace:
    """Returns the trace with its calls of these kinds marked as those that P depends on."""
    return replace(trace, calls=tuple(replace(call, is_needed=call.kind in kinds) for call in trace.calls))
