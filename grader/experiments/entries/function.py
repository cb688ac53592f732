"""The way in for `entry: function`: we call the student's host function."""

from collections.abc import Iterator
from contextlib import contextmanager

from grader.cuda.runtime.trace import CallFunction, HostRun
from grader.experiments.entries.host_code import HostCodeRunner
from grader.experiments.options import PLAIN, RunOptions
from grader.rubric.inputs import TestInput

_SPARE_LAUNCHES, _MOST_CELL_LAUNCHES = 1100, 4096


class FunctionRunner(HostCodeRunner):
    """Calls the host function through a driver: one made from the rubric's `call`, or the rubric's own."""

    is_called_again = True

    @contextmanager
    def job(self, test_input: TestInput, options: RunOptions = PLAIN) -> Iterator[CallFunction]:
        """Returns the call of the driver on host buffers that hold M, N and P."""
        rows, _, cols = shape = test_input.shape
        # Without a beta, the host's P starts as zeros, as in the courses' skeletons.
        buffers = {"P": bytes(self.spec.p.byte_count(rows, cols))} | test_input.encoded()
        yield CallFunction(
            buffers=(buffers["M"], buffers["N"], buffers["P"]),
            integers=(*self.spec.sizes(shape).values(), *self.spec.byte_counts(shape).values(), options.leftovers),
            output=2,
            cpu_seconds=self.host_seconds(shape, options),
            launches=min(rows * cols, _MOST_CELL_LAUNCHES) + _SPARE_LAUNCHES,
            kept=(0, 1) if options.leftovers else (),
        )

    def has_finished(self, run: HostRun) -> bool:
        """Returns whether the function returned."""
        return run.ending.kind == "returned"
