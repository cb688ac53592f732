import re
import struct
from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest

from benchmarks.ptx import compile_trusted
from grader.cuda.devices import DEFAULT_STEPS, open_device
from grader.cuda.devices.cpu import patient as patient_device
from grader.cuda.devices.cpu.compiled import library
from grader.cuda.devices.cpu.compiled.passes import CompiledLaunch
from grader.cuda.devices.interface import Launch


def run_kernel(
    source,
    *arguments,
    entry="k",
    grid=1,
    block=1,
    shared=0,
    debug=False,
    on="cpu",
    steps=DEFAULT_STEPS,
    patient=False,
    **options,
):
    """Arrays are uploaded, a range is that many unset floats, an int is an int, and bytes go as they are."""
    ptx = re.sub(r'(\.file\s+\d+ )"[^"]*kernel\.cu"', r'\1"kernel.cu"', compile_trusted(source, debug=debug))
    with open_device(on, ptx, steps, patient=patient) as device:
        packed, buffers = [], []
        for argument in arguments:
            if isinstance(argument, range | np.ndarray):
                array = np.zeros(len(argument), np.float32) if isinstance(argument, range) else argument
                buffers.append((device.allocate(array.nbytes), array))
                if array is argument:
                    device.write(buffers[-1][0], array.tobytes())
                argument = struct.pack("<Q", buffers[-1][0])
            packed.append(struct.pack("<i", argument) if isinstance(argument, int) else argument)
        report = device.launch(Launch(entry, dim3(grid), dim3(block), shared, tuple(packed), **options))
        arrays = [np.frombuffer(device.read(at, old.nbytes), old.dtype).reshape(old.shape) for at, old in buffers]
    return SimpleNamespace(report=report, arrays=arrays, addresses=[at for at, _ in buffers], device=device)


def dim3(extent):
    return (*extent, 1, 1)[:3] if isinstance(extent, tuple) else (extent, 1, 1)


@pytest.fixture
def run():
    return run_kernel


@pytest.fixture(params=[False, True], ids=["optimised", "debug"])
def debug(request):
    return request.param


@pytest.fixture
def run_body(debug):
    """A kernel's body, which starts on line 2, with 64 set floats `in`, 64 unset floats `out`, and n = 64."""

    def run(body, block=64, prelude="", **options):
        head = 'extern "C" __global__ void k(float* in, float* out, int n) { int t = threadIdx.x;'
        source = f"{prelude} {head}\n{body.strip()}\n}}"
        return run_kernel(
            source, np.arange(1, 65, dtype=np.float32), range(64), 64, block=block, debug=debug, **options
        )

    return run


@cache
def built_once(source, _flags):
    return library.built(source)


@pytest.fixture
def passes(monkeypatch):
    """Makes every launch of a patient device a long one, and lists how each pass of compiled code ended."""
    results, run = [], CompiledLaunch.run

    def recorded(launch, *arguments):
        result = run(launch, *arguments)
        results.append(SimpleNamespace(in_order=launch.in_order, **result._asdict()))
        return result

    monkeypatch.setattr(patient_device, "_SHORT_STEPS", 0)
    monkeypatch.setattr(patient_device, "_TINY_STEPS", 0)
    monkeypatch.setattr(patient_device, "built", lambda source: built_once(source, library.FLAGS))
    monkeypatch.setattr(CompiledLaunch, "run", recorded)
    return results
