"""The CPU device against outputs recorded on a GPU.

After a change to the generator, record again as docs/measurements.md shows, and then run:
python -m benchmarks.conformance sample gpu.zip tests/conformance
"""

from pathlib import Path
from zipfile import ZipFile
from zlib import crc32

import numpy as np
import pytest

from benchmarks.conformance import instructions, kernels
from benchmarks.conformance.__main__ import difference, kernel_on_gpu, tensor_output

HERE = Path(__file__).parent
with ZipFile(HERE / "kernels.zip") as archive:
    RECORDED = {seed: archive.read(seed) for seed in archive.namelist()}


@pytest.mark.parametrize("seed", RECORDED)
def test_a_generated_kernel_gives_the_recorded_output(seed):
    assert difference(seed, RECORDED[seed]) == ""


def test_every_opcode_gives_the_recorded_bits():
    checksums = dict(line.split() for line in (HERE / "opcodes.txt").read_text().splitlines())
    assert len(checksums) > 2000
    assert [name for name, value in checksums.items() if crc32(instructions.on_cpu(name)) != int(value, 16)] == []


def test_every_warp_instruction_gives_the_recorded_bits():
    checksums = dict(line.split() for line in (HERE / "warp-instructions.txt").read_text().splitlines())
    assert len(checksums) > 200
    assert [name for name, value in checksums.items() if crc32(tensor_output(name, "cpu")) != int(value, 16)] == []


def test_the_comparison_notices_one_bit_or_a_poor_approximation():
    seed, output = next(iter(RECORDED.items()))
    kernel = kernels.generate(int(seed))
    assert "1 exact words differ" in kernels.difference(kernel, output, output[:-1] + bytes([output[-1] ^ 1]))
    rough = np.frombuffer(output, np.float64, kernels.ROUGH * kernel.threads) * 1.00001
    assert "on the GPU" in kernels.difference(kernel, output, rough.tobytes() + output[rough.nbytes :])


@pytest.mark.gpu
@pytest.mark.parametrize("seed", range(1, 6))
def test_a_generated_kernel_agrees_with_this_gpu(seed):
    assert difference(str(seed), kernel_on_gpu(seed)[0]) == ""
