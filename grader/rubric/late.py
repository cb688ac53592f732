"""A late policy, as a rubric states it."""

from msgspec import Struct


class LatePolicy(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    due: str
