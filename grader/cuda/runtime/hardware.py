"""The GPU that programs are told they have: a GeForce RTX 3050 Laptop GPU, with the figures that deviceQuery prints.

It is the same on both devices, so that a program takes the same path on each. This GPU was chosen because it has
asynchronous copies and tensor cores (compute capability 8.6) but few SMs. Programs size their grids by the number of
SMs, and the CPU device runs every thread.
"""

from math import prod
from typing import Literal

from msgspec.structs import replace

from grader.cuda.devices.interface import Launch
from grader.cuda.runtime.trace import LaunchLimit
from grader.records import Dim3

NAME = "NVIDIA GeForce RTX 3050 Laptop GPU (simulated)"
COMPUTE_CAPABILITY = 86
MEMORY_BYTES = 4_294_443_008
MULTIPROCESSORS = 16
PITCH_BYTES = 512
WARP = 32
MAX_THREADS = 1024
MAX_BLOCK = (1024, 1024, 64)
MAX_GRID = (2**31 - 1, 65_535, 65_535)
SHARED_BYTES = 48 * 1024  # of a block, unless its kernel opts in to more
MAX_SHARED_BYTES = 99 * 1024
_RESERVED_SHARED_BYTES = 1024  # which the driver takes for each block
_THREADS_PER_SM = 1536
_BLOCKS_PER_SM = 16
_SHARED_PER_SM = 100 * 1024

# By their number in CUDA's `cudaDeviceAttr`. Any other is 0.
ATTRIBUTES = {
    1: MAX_THREADS,
    **dict(enumerate(MAX_BLOCK + MAX_GRID, start=2)),
    8: SHARED_BYTES,
    9: 65_536,  # constant memory
    10: WARP,
    11: 2**31 - 1,  # pitch
    12: 65_536,  # registers of a block
    13: 1_500_000,  # clock, in kHz
    14: PITCH_BYTES,
    16: MULTIPROCESSORS,
    36: 6_001_000,  # memory clock, in kHz
    37: 128,  # memory bus, in bits
    38: 1_572_864,  # L2 cache
    39: _THREADS_PER_SM,
    40: 2,  # copy engines
    51: 32,  # alignment of a texture's pitch
    75: COMPUTE_CAPABILITY // 10,
    76: COMPUTE_CAPABILITY % 10,
    81: _SHARED_PER_SM,
    82: 65_536,  # registers of an SM
    97: MAX_SHARED_BYTES,
    106: _BLOCKS_PER_SM,
    111: _RESERVED_SHARED_BYTES,
    **dict.fromkeys((15, 19, 31, 41, 78, 79, 80, 83, 89, 115), 1),  # the features that it has
}


def launch_refusal(launch: Launch, threads: int = MAX_THREADS, shared: int = MAX_SHARED_BYTES) -> LaunchLimit | None:
    """Returns the limit for which hardware would refuse this launch, or None if it would run.

    A kernel may have lower limits than the device, on `threads` in a block and on dynamic `shared` memory.
    """
    parts: tuple[tuple[Literal["grid", "block"], Dim3, Dim3], ...] = (
        ("grid", launch.grid, MAX_GRID),
        ("block", launch.block, MAX_BLOCK),
    )
    for part, sides, _ in parts:
        if min(sides) < 1:
            return LaunchLimit("empty-launch", part=part, sides=sides)
    if prod(launch.block) > threads:
        too_many = LaunchLimit("too-many-threads", prod(launch.block), threads, sides=launch.block)
        return too_many if threads == MAX_THREADS else replace(too_many, cause="past-launch-bounds")
    for part, sides, limits in parts:
        for axis, side, limit in zip("xyz", sides, limits, strict=True):
            if side > limit:
                return LaunchLimit("side-too-long", side, limit, part, sides, axis)
    if launch.shared_bytes > shared:
        return LaunchLimit("too-much-shared-memory", launch.shared_bytes, shared)
    return None


def resident_blocks(threads: int, shared_bytes: int) -> int:
    """Returns how many such blocks fit on one SM. Registers are left out, since PTX does not fix their number."""
    warps = -(-threads // WARP)
    by_memory = _SHARED_PER_SM // (shared_bytes + _RESERVED_SHARED_BYTES)
    return min(_BLOCKS_PER_SM, _THREADS_PER_SM // WARP // warps, by_memory)
