"""`result.json`: a student's grade, and all that the reports show."""

from typing import Literal, get_args

from msgspec import Struct

from grader.records import DeviceKind, Dim3, Place, Shape

FORMAT = 1
Severity = Literal["error", "warning", "note"]
SEVERITIES: tuple[Severity, ...] = get_args(Severity)  # the worst first
CriterionStatus = Literal["passed", "partial", "failed", "review", "not_run"]


class Cost(Struct, frozen=True):
    """The points that a finding cost under one criterion."""

    criterion: str
    points: float


class Finding(Struct, frozen=True):
    """One thing that we have to tell the student: a mistake, a warning or a note."""

    code: str
    severity: Severity  # "error" means that it cost points
    message: str  # what happened and why it matters
    file: str | None = None
    line: int | None = None
    title: str = ""  # a few words: "read past the end of N"
    hint: str = ""  # what to try; never the solution
    detail: str = ""  # preformatted: a compiler's output, a diff
    related: tuple[Place, ...] = ()  # other lines that take part
    costs: tuple[Cost, ...] = ()
    seen_at: Place | None = None  # where the fault showed, if that is not the line to change
    columns: tuple[int, int] | None = None  # the token to look at on `line`, as the bounds of a slice
    parts: tuple[str, ...] = ()  # the graded parts that it was found in, if the rubric has several


class Item(Struct, frozen=True):
    """A part of a criterion: one test input, or "all freed"."""

    id: str
    title: str
    score: float
    max_score: float
    note: str = ""


class Answer(Struct, frozen=True):
    """What the student wrote for one question, and how it was read."""

    question: str
    words: str = ""  # all that the student wrote for this question; empty if nothing was found
    quote: str = ""  # the words that the mark rests on
    file: str | None = None  # in the upload
    unreadable: tuple[str, ...] = ()  # files that may hold it, for a person to open; copied to ID/upload/
    key: str = ""  # for the reviewer; no student's page shows it
    group: str = ""  # equal for answers that one decision can cover
    value: str = ""  # as we read it, such as "16" or "1:1"; empty if none was read
    in_prose: bool = False  # the value was read out of sentences, and not from a field or a bare value
    is_incomplete: bool = False  # in a self-check: all or part of it is missing, blank or cannot be read
    is_manual: bool = False  # a person marks it, with the upload's documents and code in view
    near_misses: tuple[str, ...] = ()  # the feedback of each of the rubric's near misses that the value is


class PointsOff(Struct, frozen=True):
    """A deduction that a reviewer ticked."""

    points: float
    comment: str


class Decision(Struct, frozen=True):
    """The instructor's override of a criterion."""

    score: float
    automatic_score: float
    comment: str = ""
    by: str = ""
    at: str = ""
    stale: bool = False  # the upload has changed since, so it is not applied
    fix: str = ""  # a diff, where the reviewer mended a typo
    deductions: tuple[PointsOff, ...] = ()  # `comment` lists them too
    penalty: float = 0  # for the edit that this score rests on; it is one line of `adjustments`, however many share it


class Criterion(Struct, frozen=True):
    """One line of the grade: a criterion of the code, or a written question."""

    id: str
    score: float
    max_score: float
    status: CriterionStatus  # with "review", the score is provisional
    title: str = ""
    reason: str = ""  # why this score, or what a person must decide
    items: tuple[Item, ...] = ()
    answer: Answer | None = None
    decision: Decision | None = None
    group: str = ""  # equal for open cases of the code that one decision can cover, if their scores are equal too


class Section(Struct, frozen=True):
    """A group of criteria with a subtotal."""

    id: str
    score: float
    max_score: float
    criteria: tuple[Criterion, ...]
    title: str = ""


class Adjustment(Struct, frozen=True):
    """A line of its own under the criteria, such as a late penalty."""

    id: str
    title: str
    points: float  # negative for a penalty
    reason: str = ""


class Measured(Struct, frozen=True):
    """The kernel's counts at the assignment's size. Each is None if no kernel ran, or if `check` withholds it."""

    loads_per_element: float | None = None
    global_loads_per_thread: int | None = None
    flops_per_thread: int | None = None


class DeviceUsed(Struct, frozen=True):
    """The device that the submission was graded on."""

    kind: DeviceKind
    name: str


class MatrixElement(Struct, frozen=True):
    """An element of M or N. A read outside the matrix has the row and column that its address would have."""

    matrix: Literal["M", "N"]
    row: int
    column: int


class TracedCell(Struct, frozen=True):
    """One wrong cell of P, and the products that its thread added up. They should be M[row][k] * N[k][column]."""

    shape: Shape
    row: int
    column: int
    thread: Dim3  # the threadIdx that wrote the cell
    block: Dim3  # and its blockIdx
    # The two factors of each product, in the order they were added. None is a factor that came from neither matrix.
    products: tuple[tuple[MatrixElement | None, MatrixElement | None], ...]


class Pictures(Struct, frozen=True):
    """The pictures of one run on a public input. Each is a list of rows, and is empty if unknown or withheld."""

    shape: Shape
    cells: tuple[str, ...] = ()  # of P: "." right, "x" wrong, "-" never written
    writers: tuple[tuple[int, ...], ...] = ()  # of P: block number * block size + thread number, or -1
    loads_m: tuple[tuple[int, ...], ...] = ()
    loads_n: tuple[tuple[int, ...], ...] = ()
    grid: Dim3 = (1, 1, 1)
    block: Dim3 = (1, 1, 1)
    own_launch: bool = True  # or the standard one
    stray_reads: tuple[MatrixElement, ...] = ()  # the places outside M and N that were read, each once


class KernelOutput(Struct, frozen=True):
    """What the kernels printed with `printf`, on one public input."""

    shape: Shape
    text: str
    is_cut: bool = False  # they may have printed more
    own_launch: bool = True  # or the standard one


class TimelineEntry(Struct, frozen=True):
    """One CUDA call of the student's, or several in a row that are alike."""

    name: str
    kind: str  # as `Call.kind`
    summary: str  # "1024 bytes, host to device"
    place: Place | None = None
    error: str = ""
    repeats: int = 1


class SweepRow(Struct, frozen=True):
    """The outcome at one of the rubric's other sizes, or at a real size."""

    shape: Shape
    own: str  # a few words on how the student's launch went; empty if it was not run
    standard: str
    passed: bool
    checked: bool = True  # False if it was too much work to check, which is no fault of the code


class Lesson(Struct, frozen=True):
    """A common question, answered in terms of the student's own launch."""

    id: str
    question: str
    answer: str
    applies: bool = False  # this student has something to gain from it


class Timing(Struct, frozen=True):
    """A large shape on a GPU. Figures are GFLOP/s, and None where they were not measured."""

    shape: Shape
    note: str = ""
    student: float | None = None
    reference: float | None = None
    cublas: float | None = None


class LineCost(Struct, frozen=True):
    """The estimated time for which one line keeps one unit of the GPU busy."""

    place: Place
    unit: str
    milliseconds: float


class RooflinePoint(Struct, frozen=True):
    """Where a kernel stands on the roofline."""

    flops_per_byte: float  # that its threads load from global memory
    gflops: float


class EstimateParts(Struct, frozen=True):
    """What an estimated time is made of."""

    meaning: str  # of what limits the kernel
    limits: dict[str, float]  # the milliseconds that each would take alone, the longest first
    lines: tuple[LineCost, ...]  # the costliest first
    roofline: dict[str, RooflinePoint]  # of "yours", "plain" and "reference"
    peak_gflops: float
    dram_gigabytes_per_second: float
    l1_gigabytes_per_second: float
    registers: int  # of each thread
    spilled_bytes: int
    occupancy: float


class Estimate(Struct, frozen=True):
    """How long the student's launches would take at one of the rubric's large sizes. Nothing was measured."""

    size: int | Shape  # one number for a square
    gpu: str
    milliseconds: float | None  # None, as `limited_by` is, for a kernel that is outside what the model knows
    limited_by: str | None
    note: str = ""  # why there is no time, or why it is rough
    part: str = ""  # the graded part, if the rubric has several
    why: EstimateParts | None = None  # left out while a self-check hides the marks, since it gives answers away
    previous_milliseconds: float | None = None  # in the last check that wrote to the same folder

    @property
    def shape(self) -> Shape:
        """The three sides of `size`."""
        return (self.size, self.size, self.size) if isinstance(self.size, int) else self.size


class Details(Struct, frozen=True):
    """The evidence that a report shows beside the points."""

    sources: dict[str, str] = {}  # the student's own files
    files: tuple[str, ...] = ()  # every file of the upload
    pictures: Pictures | None = None
    timeline: tuple[TimelineEntry, ...] = ()
    sweep: tuple[SweepRow, ...] = ()
    lessons: tuple[Lesson, ...] = ()
    timings: tuple[Timing, ...] = ()
    output: str = ""  # what the program printed on a public input
    traced_cell: TracedCell | None = None  # on a public input
    starter_lines: dict[str, tuple[tuple[int, int], ...]] = {}  # of `sources`: the first and last line of each run
    kernel_output: KernelOutput | None = None


class PartDetails(Struct, frozen=True):
    """The evidence on one of several graded parts. `id` is also that of the part's section."""

    id: str
    title: str
    details: Details = Details()
    measured: Measured = Measured()


class Result(Struct, frozen=True, kw_only=True):
    """One student's grade. Reports are drawn from this alone."""

    format: int = FORMAT
    student: str
    student_name: str = ""  # where the course system or the roster gives one
    origin: str = ""  # how the course system names the upload, for `export`
    assignment: str
    title: str = ""
    device: DeviceUsed
    status: Literal["graded", "review", "grader_error"]
    score: float | None  # None with "grader_error", never 0
    max_score: float
    sections: tuple[Section, ...] = ()
    adjustments: tuple[Adjustment, ...] = ()
    findings: tuple[Finding, ...] = ()
    measured: Measured = Measured()
    estimates: tuple[Estimate, ...] = ()  # only if the product is right
    self_check: bool = False  # from `check`: written answers are "not_run", and outside the score
    grader_version: str = ""
    rubric_digest: str = ""
    upload_digest: str = ""
    details: Details = Details()
    parts: tuple[PartDetails, ...] = ()  # if the rubric has several; `details` then holds only the files

    @property
    def criteria(self) -> dict[str, Criterion]:
        """Every criterion, by id."""
        return {criterion.id: criterion for section in self.sections for criterion in section.criteria}
