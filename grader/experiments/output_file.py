"""The course grades the file that `main` writes, so we run `main` once with three arguments and read it."""

import re
import tempfile
from decimal import Decimal
from pathlib import Path
from typing import Literal

import numpy as np

from grader.devices.cpu import CpuDevice
from grader.experiments.expected import Expected
from grader.experiments.hosted import Program
from grader.rubric.inputs import Problem
from grader.rubric.matrix_files import MAX_BYTES, matrix_text
from grader.runtime import run_host
from grader.runtime.trace import RunMain

_NUMBER = re.compile(rb"[-+]?[0-9]{1,50}(?:\.[0-9]{0,50})?(?:[eE][-+]?[0-9]{1,2})?")


def output_file(program: Program, problem: Problem, expected: Expected) -> Literal["right", "missing", "wrong"]:
    with tempfile.TemporaryDirectory(prefix="mmgrade-") as scratch:
        Path(scratch, "m.txt").write_text(matrix_text(problem.m), encoding="ascii")
        Path(scratch, "n.txt").write_text(matrix_text(problem.n), encoding="ascii")
        job = RunMain(("m.txt", "n.txt", "p.txt"), Path(scratch))
        run_host(program.host, program.code, CpuDevice(program.code.ptx or ""), job)
        path = Path(scratch, "p.txt")
        if path.is_symlink() or not path.is_file():
            return "missing"
        with path.open("rb") as file:
            text = re.sub(rb"#.*", b"", file.read(MAX_BYTES))
    printed = [Decimal(number.decode()) for number in _NUMBER.findall(text)]
    if len(printed) != expected.product.size:
        return "wrong"
    last_digit = np.array([10.0 ** int(number.as_tuple().exponent) for number in printed])
    error = np.abs(np.array(printed, np.float64) - expected.product.ravel())
    return "right" if (error <= expected.bound.ravel() + last_digit / 2).all() else "wrong"
