"""The types and ranges of values that several rubric keys share."""

from typing import Annotated

from msgspec import Meta, Struct

MAX_SIDE = 256  # the CPU device runs every thread of these
MAX_LARGE_SIDE = 4096

Points = Annotated[float, Meta(ge=0, le=10_000)]
Share = Annotated[float, Meta(gt=0, le=100)]
Count = Annotated[int, Meta(ge=1, le=1024)]
Side = Annotated[int, Meta(ge=1, le=MAX_SIDE)]
LargeSide = Annotated[int, Meta(ge=1, le=MAX_LARGE_SIDE)]
# These are not fixed tuples, since msgspec crashes on a union of one with a constrained int.
Size = Side | Annotated[tuple[Side, ...], Meta(min_length=3, max_length=3)]
LargeSize = LargeSide | Annotated[tuple[LargeSide, ...], Meta(min_length=3, max_length=3)]


class Keys(Struct, frozen=True, forbid_unknown_fields=True):
    """A group of rubric keys. A key that is not declared is refused, so that a typo is never ignored."""
