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
    "constant",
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
    "product",
    "guard",
    "argument",
    "call",
    "direction",
    "type",
    "precision",
    "first-value",
    "memory-space",
    "barrier",
    "stray-statement",
    "misplaced-statement",
    "typo",  # the code did not compile
    "character",  # nor did it, for one that only looks like a space or a sign
]
# What edits achieve: all is right and safe; the kernel is, though the host code is not; the small sizes are; only the
# assignment's own size is; every CUDA call succeeds, in code that was right already; each puts one aspect right; or the
# code compiles.
Achievement = Literal["everything", "kernel", "small-sizes", "usual-size", "calls", "part", "build"]
# What can be right in a run while the rest is wrong. Each is put in words in templates/findings/repair.yaml.
Aspect = Literal[
    "values",
    "rows",
    "columns",
    "terms",
    "stores",
    "uses-m",
    "uses-n",
    "loads",
    "fractions",
    "sent-m",
    "sent-n",
    "passed",
    "fetched",
    "launch",
    "calls",
    "ends",
    "safety",
]


class Mistake(Struct, frozen=True):
    """One place that has to change."""

    kinds: tuple[EditKind, ...]  # of each edit that its line needs
    place: Place
    columns: tuple[int, int] | None  # of the text to mark on that line
    other_places: tuple[Place, ...]  # that its edit changes too
    aspect: Aspect | None = None  # that its edit put right
    alone: CodeEvidence | None = None  # of the code with the other mistakes mended, if there are others


class Repair(Struct, frozen=True):
    """What a search found: edits that work, and what the edited code was seen to do."""

    mistakes: tuple[Mistake, ...]  # in the order of their lines; none if no edit worked
    achieves: Achievement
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
