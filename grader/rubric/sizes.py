"""Makes a rubric's sizes obey its `square` and `multiple_of` keys, so that inherited sizes need not be listed again."""

from msgspec.structs import replace

from grader.rubric.key_types import MAX_LARGE_SIDE, MAX_SIDE, Size
from grader.rubric.schema import Code, shape_of

_LONGEST_STEP = 64


def with_allowed_sizes(code: Code) -> Code:
    """Returns the keys with every size changed to the nearest that is allowed. Inputs from files keep theirs."""
    if not code.square and code.multiple_of == 1:
        return code
    size = allowed_size(code.size, code)
    other_sizes = dict.fromkeys(allowed_size(_with_several_tiles(each, code), code) for each in code.other_sizes)
    inputs = {
        name: replace(given, size=allowed_size(given.size, code)) if given.size and not given.m else given
        for name, given in code.inputs.items()
    }
    return replace(
        code,
        size=size,
        other_sizes=tuple(each for each in other_sizes if each != size),
        large_sizes=tuple(dict.fromkeys(allowed_size(each, code, MAX_LARGE_SIDE) for each in code.large_sizes)),
        inputs=inputs,
    )


def allowed_size(size: Size, code: Code, limit: int = MAX_SIDE) -> Size:
    """Returns the nearest size that `square` and `multiple_of` allow."""
    sides = [max(shape_of(size))] * 3 if code.square else shape_of(size)
    step = code.multiple_of
    rounded = [min(-(-side // step), limit // step) * step for side in sides]
    return rounded[0] if len(set(rounded)) == 1 else tuple(rounded)


def _with_several_tiles(size: Size, code: Code) -> Size:
    """Stretches a size where `multiple_of` is so large that every side would round to one tile, and test no grid."""
    stretch = -(-code.multiple_of // _LONGEST_STEP)
    return tuple(side * stretch if side % code.multiple_of else side for side in shape_of(size))
