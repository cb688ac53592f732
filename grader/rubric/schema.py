"""A rubric: what its YAML may say, with the files that it names already read in."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from grader.records import Shape
from grader.rubric.late import LatePolicy
from grader.rubric.questions import Question

FORMAT = 1
Points = Annotated[float, Meta(ge=0, le=10_000)]
Side = Annotated[int, Meta(ge=1, le=8192)]
Size = Side | tuple[Side, Side, Side]  # one number for a square


class Strict(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Code(Strict, kw_only=True):
    """How the code is built and run."""

    entry: Literal["function", "main", "kernel"]
    starter: dict[str, str] = {}  # file name to text
    solution: dict[str, str] = {}  # the files that differ from the starter
    files: tuple[str, ...]  # those that the student must upload
    units: tuple[str, ...]  # those given to the compiler, if present
    kernel: str  # its usual name
    editable: tuple[str, ...] = ()  # the functions that students fill in
    size: Size


class Rubric(Strict, kw_only=True):
    format: int
    name: str
    title: str = ""
    code: Code | None = None  # None if it is written only
    parameters: dict[str, float] = {}  # for the questions' formulas
    questions: dict[str, Question] = {}
    late: LatePolicy | None = None
    check_shows_marks: bool = False
    digest: str = ""

    @property
    def max_scores(self) -> dict[str, float]:
        """Every criterion's points, in the order of the report."""
        return {id: question.points for id, question in self.questions.items()}


def shape_of(size: Size) -> Shape:
    return (size, size, size) if isinstance(size, int) else size
