"""Runs the student's `main` with three arguments and reads the file that it writes, since some courses grade that."""

import re
import tempfile
from decimal import Decimal
from pathlib import Path

import numpy as np

from grader.cuda.compiler.artefacts import DeviceSide, HostSide
from grader.cuda.devices import open_device
from grader.cuda.runtime.run import run_host
from grader.cuda.runtime.trace import RunMain
from grader.experiments.evidence import MAX_KEPT_OUTPUT, MainRun
from grader.experiments.products.reference import Expected
from grader.rubric.inputs import TestInput
from grader.rubric.matrix_files import MAX_BYTES, matrix_text

_NUMBER = re.compile(rb"[-+]?[0-9]{1,50}(?:\.[0-9]{0,50})?(?:[eE][-+]?[0-9]{1,2})?")


def run_main_with_files(host: HostSide, kernels: DeviceSide, test_input: TestInput, expected: Expected) -> MainRun:
    """Runs `main m.txt n.txt p.txt` in a scratch folder, and checks `p.txt`."""
    with tempfile.TemporaryDirectory(prefix="mmgrade-") as scratch, open_device("cpu", kernels.ptx or "") as device:
        Path(scratch, "m.txt").write_text(matrix_text(test_input.m), encoding="ascii")
        Path(scratch, "n.txt").write_text(matrix_text(test_input.n), encoding="ascii")
        job = RunMain(("m.txt", "n.txt", "p.txt"), Path(scratch))
        output = run_host(host, kernels, device, job).output[:MAX_KEPT_OUTPUT]
        path = Path(scratch, "p.txt")
        if path.is_symlink() or not path.is_file():
            return MainRun(output, "missing")
        with path.open("rb") as file:
            text = re.sub(rb"#.*", b"", file.read(MAX_BYTES))
    return MainRun(output, "right" if _holds_product(text, expected) else "wrong")


def _holds_product(text: bytes, expected: Expected) -> bool:
    """Returns whether the text holds the expected product, to the number of digits that it was printed with."""
    printed = [Decimal(number.decode()) for number in _NUMBER.findall(text)]
    if len(printed) != expected.product.size:
        return False
    last_digit = np.array([10.0 ** int(number.as_tuple().exponent) for number in printed])
    error = np.abs(np.array(printed, np.float64) - expected.product.ravel())
    return bool((error <= expected.bound.ravel() + last_digit / 2).all())
