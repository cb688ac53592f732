"""The way in for `entry: main`: we run the student's libwb `main`, and what it gives to wbSolution is the output."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from grader.cuda.runtime.trace import HostRun, RunMain
from grader.experiments.entries.host_code import HostCodeRunner
from grader.experiments.options import PLAIN, RunOptions
from grader.rubric.inputs import TestInput
from grader.rubric.matrix_files import matrix_text


class MainRunner(HostCodeRunner):
    """Runs `main` in a scratch folder that holds the two input files."""

    @contextmanager
    def job(self, test_input: TestInput, options: RunOptions = PLAIN) -> Iterator[RunMain]:
        """Writes M and N as libwb's .raw files, and returns the run of `main` on them.

        Text would take seconds for a large input, so its files only tell our wbImport which buffer to ask for.
        """
        stored = test_input.stored if test_input.stored and self.takes_large_inputs else {}
        with tempfile.TemporaryDirectory(prefix="mmgrade-") as scratch:
            for number, (name, matrix) in enumerate(test_input.matrices.items()):
                text = (
                    b"%d %d\n\0%c" % (*matrix.shape, number)
                    if name in stored
                    else matrix_text(matrix, raw=True).encode()
                )
                Path(scratch, f"input{number}.raw").write_bytes(text)
            job = RunMain(
                ("-i", "input0.raw,input1.raw", "-t", "matrix"), Path(scratch), buffers=tuple(stored.values())
            )
            yield replace(job, cpu_seconds=self.host_seconds(test_input.shape, options)) if test_input.stored else job

    @cached_property
    def takes_large_inputs(self) -> bool:
        """Whether the program reads its inputs with our wbImport."""
        return {"M", "N"} <= self._telling_run[1].trace.host_addresses.keys()

    def has_finished(self, run: HostRun) -> bool:
        """Returns whether wbSolution was given a result."""
        return run.result is not None
