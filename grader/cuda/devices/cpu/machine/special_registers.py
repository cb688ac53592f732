"""The special registers, such as %tid.x."""

from collections.abc import Callable
from math import prod

import numpy as np

from grader.cuda.devices.cpu.machine.lanes import WARP, Lanes
from grader.cuda.devices.cpu.machine.values import Integers, Value
from grader.cuda.devices.interface import Launch
from grader.cuda.ptx.module import PtxVariable
from grader.records import Dim3

# From compute capability 8.0 on, cooperative groups keep scratch space in shared memory at this register's address.
RESERVED_SHARED = PtxVariable("%reserved_smem_offset_1", "shared", "b8", size=1024, align=16)

_SPECIALS: dict[str, Callable[[Lanes, Launch], Integers | int]] = {
    "WARP_SZ": lambda lanes, launch: WARP,
    "%laneid": lambda lanes, launch: lanes.in_warp,
    "%warpid": lambda lanes, launch: lanes.in_block // WARP,
    "%nwarpid": lambda lanes, launch: 64,
    "%lanemask_eq": lambda lanes, launch: 1 << lanes.in_warp,
    "%lanemask_lt": lambda lanes, launch: (1 << lanes.in_warp) - 1,
    "%lanemask_le": lambda lanes, launch: (2 << lanes.in_warp) - 1,
    "%lanemask_ge": lambda lanes, launch: -(1 << lanes.in_warp),
    "%lanemask_gt": lambda lanes, launch: -(2 << lanes.in_warp),
    "%dynamic_smem_size": lambda lanes, launch: launch.shared_bytes,
    "%nsmid": lambda lanes, launch: 1,
}
# The clocks are read by `mov`. No launch here is cooperative, so the driver's %envreg are zero.
_ZERO = {"%smid", "%gridid", "%clock", "%clock64", "%clock_hi", "%globaltimer", "%globaltimer_lo", "%globaltimer_hi"}


def is_special(name: str) -> bool:
    """Returns whether this is a special register that we have."""
    starts = ("%tid.", "%ntid.", "%ctaid.", "%nctaid.", "%envreg", RESERVED_SHARED.name)
    return name in _SPECIALS or name in _ZERO or name.startswith(starts)


def special(name: str, lanes: Lanes, launch: Launch) -> Value:
    """Returns a special register's value for these threads."""
    vector, _, axis = name.partition(".")
    value: Integers | int
    if vector in ("%tid", "%ntid"):
        value = _along(axis, launch.block, lanes.in_block if vector == "%tid" else None)
    elif vector in ("%ctaid", "%nctaid"):
        blocks = lanes.distinct_blocks if len(lanes.distinct_blocks) == 1 else lanes.blocks
        value = _along(axis, launch.grid, lanes.sets.numbers[blocks] if vector == "%ctaid" else None)
    elif name in _SPECIALS:
        value = _SPECIALS[name](lanes, launch)
    else:
        value = 0
    return np.atleast_1d(value).astype(np.uint32)


def _along(axis: str, extent: Dim3, numbers: Integers | None) -> Integers | int:
    """Returns the coordinate of each number along that axis, or without numbers the axis's length."""
    position = "xyz".index(axis)
    if numbers is None:
        return extent[position]
    return 0 if extent[position] == 1 else numbers // prod(extent[:position]) % extent[position]
