"""What the search leaves in the evidence. None of it may reach a student but the place and the kind of edit."""

from typing import Literal

from msgspec import Struct

from grader.experiments.evidence import CodeEvidence
from grader.records import Place

# Each kind has its question in templates/findings/repair.yaml.
EditKind = Literal[
    "comparison",
    "logic",
    "operator",
    "index",
    "size",
    "number",
    "array",
    "order",
    "parentheses",
    "commas",
    "rounding",
    "grid",
    "limit",
    "lifetime",
    "missing-factor",
    "missing-term",
    "stray-term",
    "formula",
    "guard",
    "argument",
    "call",
    "type",
    "first-value",
    "memory-space",
    "barrier",
    "stray-statement",
    "misplaced-statement",
    "typo",  # the code did not compile
]
# What an edit achieves: all is right and safe; the kernel is, though the host code is not; the small sizes are;
# only the assignment's own size is; or the code compiles.
Achievement = Literal["everything", "kernel", "small-sizes", "usual-size", "build"]


class Repair(Struct, frozen=True):
    """An edit that works, and what the edited code was seen to do."""

    kind: EditKind
    achieves: Achievement
    place: Place
    columns: tuple[int, int]  # of the text to mark on that line
    other_places: tuple[Place, ...]  # that the edit changes too
    edited_files: dict[str, str]
    evidence: CodeEvidence


class SuggestedEdit(Struct, frozen=True):
    """A repair as the staff see it in review."""

    file: str
    line: int
    diff: str
    sources: dict[str, str]  # all of the upload's, with the edit made
    scores: dict[str, float]  # what the edited code earns, by criterion
    mends_build: bool  # the code did not compile, and this is the likely typo
