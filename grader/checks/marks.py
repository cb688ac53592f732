"""What a check says of a criterion, before any weights are applied."""

from msgspec import Struct

from grader.records import Shape
from grader.result import Finding
from grader.wording import sentence

Findings = tuple[Finding, ...]


class Mark(Struct, frozen=True):
    id: str
    share: float  # of the item's points, from 0 to 1
    causes: Findings = ()  # of the loss; the first carries the cost
    title: str = ""  # from templates/findings/criteria.yaml by default


class Assessment(Struct, frozen=True):
    marks: tuple[Mark, ...]
    remarks: Findings = ()  # reported, but they cost nothing here
    reason: str = ""
    doubt: str = ""  # what a person must decide


def passed_unless(id: str, causes: Findings) -> Mark:
    return Mark(id, 0 if causes else 1, causes)


def size_words(shape: Shape) -> str:
    return sentence("criteria.size", rows=shape[0], inner=shape[1], cols=shape[2])
