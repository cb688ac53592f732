"""The way in for `entry: main`: we run the student's libwb `main`, and what it gives to wbSolution is the output."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from grader.cuda.runtime.trace import HostRun, RunMain
from grader.experiments.entries.host_code import HostCodeRunner
from grader.records import Matrix
from grader.rubric.inputs import TestInput
from grader.rubric.key_types import MAX_SIDE
from grader.rubric.matrix_files import matrix_text


class MainRunner(HostCodeRunner):
    """Runs `main` in a scratch folder that holds the two input files."""

    def driver(self) -> str:
        """Returns no driver, since `main` is called as it is."""
        return ""

    @contextmanager
    def job(self, test_input: TestInput) -> Iterator[RunMain]:
        """Writes M and N as libwb's .raw files, and returns the run of `main` on them."""
        with tempfile.TemporaryDirectory(prefix="mmgrade-") as scratch:
            for name, matrix in (("input0.raw", test_input.m), ("input1.raw", test_input.n)):
                Path(scratch, name).write_bytes(_raw_file(matrix, test_input))
            yield RunMain(("-i", "input0.raw,input1.raw", "-t", "matrix"), Path(scratch))

    def has_finished(self, run: HostRun) -> bool:
        """Returns whether wbSolution was given a result."""
        return run.result is not None


def _raw_file(matrix: Matrix, test_input: TestInput) -> bytes:
    """Returns an input file. A large one is in a binary form that only our wbImport reads, since text takes seconds."""
    if max(test_input.shape) <= MAX_SIDE:
        return matrix_text(matrix, raw=True).encode("ascii")
    return b"%d %d\n\0" % matrix.shape + (b"" if test_input.is_blank else matrix.astype("f4").tobytes())
