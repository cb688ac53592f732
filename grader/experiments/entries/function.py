"""The way in for `entry: function`: we call the student's host function."""

from collections.abc import Iterator
from contextlib import contextmanager

from grader.cuda.runtime.trace import CallFunction, HostRun
from grader.experiments.entries.drivers import call_driver, own_driver
from grader.experiments.entries.host_code import HostCodeRunner
from grader.rubric.inputs import TestInput

# These leave room for a function that checks its product on the host, launches once a cell, or has a timing loop.
_BASE_SECONDS, _SECONDS_PER_TERM = 2, 3e-8
_MOST_SECONDS = 40
# A dry run has time to pass over its matrices, but not to multiply them.
_DRY_RUN_SECONDS, _DRY_RUN_SECONDS_PER_BYTE = 0.2, 8e-9
_SPARE_LAUNCHES, _MOST_CELL_LAUNCHES = 1100, 4096


class FunctionRunner(HostCodeRunner):
    """Calls the host function through a driver: one made from the rubric's `call`, or the rubric's own."""

    def driver(self) -> str:
        """Returns the driver that `call` declares, or else the rubric's own."""
        if self.code.call:
            return call_driver(self.code.call, self.code.struct, self.spec, self.defines)
        return own_driver(self.code.driver)

    @contextmanager
    def job(self, test_input: TestInput) -> Iterator[CallFunction]:
        """Returns the call of the driver on host buffers that hold M, N and P."""
        rows, inner, cols = shape = test_input.shape
        # Without a beta, the host's P starts as zeros, as in the courses' skeletons.
        buffers = {"P": bytes(self.spec.p.byte_count(rows, cols))} | test_input.encoded()
        seconds = min(_BASE_SECONDS + rows * inner * cols * _SECONDS_PER_TERM, _MOST_SECONDS)
        if test_input.is_blank:
            seconds = _DRY_RUN_SECONDS + sum(map(len, buffers.values())) * _DRY_RUN_SECONDS_PER_BYTE
        yield CallFunction(
            buffers=(buffers["M"], buffers["N"], buffers["P"]),
            integers=(*self.spec.sizes(shape).values(), *self.spec.byte_counts(shape).values()),
            output=2,
            cpu_seconds=seconds,
            launches=min(rows * cols, _MOST_CELL_LAUNCHES) + _SPARE_LAUNCHES,
        )

    def has_finished(self, run: HostRun) -> bool:
        """Returns whether the function returned."""
        return run.ending.kind == "returned"
