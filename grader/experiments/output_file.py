"""The course grades the file that `main` writes, so we run `main` once with three arguments and read it."""

import re
import tempfile
from decimal import Decimal
from pathlib import Path

import numpy as np

from grader.cuda.devices.cpu import CpuDevice
from grader.cuda.runtime import run_host
from grader.cuda.runtime.trace import RunMain
from grader.experiments.evidence import MainRun
from grader.experiments.expected import Expected
from grader.experiments.hosted import MAX_KEPT_OUTPUT, Program
from grader.rubric.inputs import TestInput
from grader.rubric.matrix_files import MAX_BYTES, matrix_text

_NUMBER = re.compile(rb"[-+]?[0-9]{1,50}(?:\.[0-9]{0,50})?(?:[eE][-+]?[0-9]{1,2})?")


def run_main(program: Program, problem: TestInput, expected: Expected) -> MainRun:
    with tempfile.TemporaryDirectory(prefix="mmgrade-") as scratch:
        Path(scratch, "m.txt").write_text(matrix_text(problem.m), encoding="ascii")
        Path(scratch, "n.txt").write_text(matrix_text(problem.n), encoding="ascii")
        job = RunMain(("m.txt", "n.txt", "p.txt"), Path(scratch))
        output = run_host(program.host, program.code, CpuDevice(program.code.ptx or ""), job).output[:MAX_KEPT_OUTPUT]
        path = Path(scratch, "p.txt")
        if path.is_symlink() or not path.is_file():
            return MainRun(output, "missing")
        with path.open("rb") as file:
            text = re.sub(rb"#.*", b"", file.read(MAX_BYTES))
    return MainRun(output, "right" if _is_right(text, expected) else "wrong")


def _is_right(text: bytes, expected: Expected) -> bool:
    """At the precision that it was printed with."""
    printed = [Decimal(number.decode()) for number in _NUMBER.findall(text)]
    if len(printed) != expected.product.size:
        return False
    last_digit = np.array([10.0 ** int(number.as_tuple().exponent) for number in printed])
    error = np.abs(np.array(printed, np.float64) - expected.product.ravel())
    return bool((error <= expected.bound.ravel() + last_digit / 2).all())
