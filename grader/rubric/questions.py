"""A written question, as a rubric states it."""

from msgspec import Struct


class Question(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    points: float
    text: str
    title: str = ""
    section: str = "report"
    manual: bool = False
