"""A rubric: what its YAML may say, with the files that it names already read in. docs/rubrics.md explains each key."""

from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import asdict

from grader.records import Shape
from grader.rubric.late import LatePolicy
from grader.rubric.questions import Question

FORMAT = 1
Points = Annotated[float, Meta(ge=0, le=10_000)]
Share = Annotated[float, Meta(gt=0, le=100)]
Count = Annotated[int, Meta(ge=1, le=1024)]
Side = Annotated[int, Meta(ge=1, le=256)]  # the CPU device runs these
THREE = Meta(min_length=3, max_length=3)
Size = Side | Annotated[tuple[Side, ...], THREE]  # one number for a square
LargeSide = Annotated[int, Meta(ge=1, le=2048)]
Values = Literal["positive", "signed", "large", "small"]
Role = Literal["m", "n", "p", "rows", "inner", "cols"]


class Strict(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Input(Strict, frozen=True):
    """A test input. Without files, it is generated from its name."""

    m: bytes | None = None  # float32, row by row
    n: bytes | None = None
    size: Size | None = None  # the assignment's by default
    values: Values = "signed"
    hidden: bool = False


class HiddenInputs(Strict, frozen=True):
    seed: int | str
    count: Annotated[int, Meta(ge=1, le=50)] = 3


class BareLaunch(Strict, frozen=True):
    """How we launch a kernel that comes with no host code."""

    parameters: tuple[Role, ...]
    block: tuple[Count, Count] = (16, 16)
    covers: tuple[Count, Count] | None = None  # the cells of P that a block computes; `block` by default
    x: Literal["cols", "rows", "cells"] = "cols"  # what the grid's x runs over
    shared_bytes: Annotated[int, Meta(ge=0, le=49_152)] = 0


class Code(Strict, frozen=True, kw_only=True):
    """How the code is built and run. A change to any of this runs the uploads again."""

    entry: Literal["function", "main", "kernel"]
    starter: dict[str, str] = {}  # file name to text
    solution: dict[str, str] = {}  # the files that differ from the starter
    driver: dict[str, str] = {}  # calls the host function
    files: tuple[str, ...]  # those that the student must upload
    units: tuple[str, ...]  # those given to the compiler, if present
    kernel: str  # its usual name
    editable: tuple[str, ...] = ()  # the functions that students fill in; edits are not looked for if empty
    launch: BareLaunch | None = None
    size: Size
    size_macro: str | None = None  # set if the size is compiled in
    other_sizes: tuple[Size, ...] = ()
    large_sizes: tuple[LargeSide | Annotated[tuple[LargeSide, ...], THREE], ...] = ()
    standard_launch: Literal["one-block", "own-block"] = "own-block"
    checks_output_file: bool = False
    tolerance: Annotated[float, Meta(ge=1, le=1e6)] = 2
    inputs: dict[str, Input]
    hidden: HiddenInputs | None = None
    cpu_seconds: Annotated[float, Meta(gt=0, le=1000)] = 180  # for all the builds and runs of one upload


class Weighted(Strict, frozen=True, kw_only=True):
    points: Points
    title: str = ""
    section: str = "functionality"


class CallWeights(Strict, frozen=True):
    memory: Points
    inputs: Points
    launch: Points
    result: Points
    no_failure: Points
    freed: Points


class ThreadWeights(Strict, frozen=True):
    shared_work: Points
    product: Points
    no_hazard: Points
    sizes: Points


class CudaCalls(Weighted, frozen=True, kw_only=True):
    items: CallWeights  # scaled to `points`


class ThreadIds(Weighted, frozen=True, kw_only=True):
    items: ThreadWeights


class Tiling(Weighted, frozen=True, kw_only=True):
    max_share_of_loads: Share = 0.25  # of the plain kernel's


class Speed(Weighted, frozen=True, kw_only=True):
    share_of_reference: Share = 0.5  # of its GFLOP/s, for full points


class Criteria(Strict, frozen=True):
    demo: Weighted | None = None
    cuda_calls: CudaCalls | None = None
    thread_ids: ThreadIds | None = None
    tiling: Tiling | None = None
    speed: Speed | None = None

    def by_id(self) -> dict[str, Weighted]:
        return {id: criterion for id, criterion in asdict(self).items() if criterion}


class Advice(Strict, frozen=True):
    """When a measurement is worth a note. None of it costs points."""

    sectors_per_request: float = 8
    times_the_ideal: float = 2
    divergent_share: float = 0.25
    occupancy: float = 0.5
    gpu: str = "an H100"  # whose limits the lessons quote
    warps_per_sm: Count = 64
    blocks_per_sm: Count = 32
    shared_kib_per_sm: Count = 228


class Rubric(Strict, frozen=True, kw_only=True):
    format: int
    name: str
    title: str = ""
    task: str = ""  # for the hand-out
    sections: dict[str, str] = {}  # titles, by id
    code: Code | None = None  # None if it is written only
    criteria: Criteria = Criteria()
    advice: Advice = Advice()
    edit_penalty: Points = 0
    parameters: dict[str, float] = {}  # for the questions' formulas
    questions: dict[str, Question] = {}
    late: LatePolicy | None = None
    check_shows_marks: bool = False
    digest: str = ""

    @property
    def max_scores(self) -> dict[str, float]:
        """Every criterion's points, in the order of the report."""
        code = {id: criterion.points for id, criterion in self.criteria.by_id().items()}
        return code | {id: question.points for id, question in self.questions.items()}


def shape_of(size: Size) -> Shape:
    return (size, size, size) if isinstance(size, int) else (size[0], size[1], size[2])
