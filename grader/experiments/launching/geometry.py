"""Grids that cover P."""

from collections.abc import Sequence

from grader.cuda.devices.interface import Launch
from grader.cuda.runtime.hardware import launch_refusal
from grader.experiments.evidence import Geometry
from grader.records import Dim3, Shape

_OTHER_TILE_SIDES = (32, 8, 4)


def covering_grid(width: int, height: int, covers: Sequence[int]) -> Dim3:
    """Returns the smallest grid that covers `width` x `height` cells, if one block covers `covers`."""
    return (-(-width // covers[0]), -(-height // covers[1]), 1)


def other_coverings(shape: Shape, usual: Geometry, any_block: bool) -> list[Geometry]:
    """Returns launches for kernels that the usual one does not suit.

    Such a kernel lays rows along x, or numbers its cells in one line. With `any_block`, it may also have a tile size
    that no launch of the student's told us.
    """
    rows, _, cols = shape
    layouts = [(rows, cols, usual.block)]
    if usual.block[1] == 1:
        layouts.append((rows * cols, 1, usual.block))
    if any_block:
        layouts += [(cols, rows, (side, side, 1)) for side in _OTHER_TILE_SIDES]
    others = [
        Geometry(covering_grid(width, height, block), block, usual.shared_bytes) for width, height, block in layouts
    ]
    return [other for other in others if other != usual]


def is_valid(geometry: Geometry) -> bool:
    """Returns whether a GPU accepts this grid and block."""
    return not launch_refusal(Launch("", geometry.grid, geometry.block, geometry.shared_bytes))
