"""The keys of a rubric. Each is declared once, with the description that the reference page shows.

A loaded rubric is self-contained: the files that its YAML names have been read in.
"""

import re
from typing import Annotated, Literal

from msgspec import Meta

from grader.records import Shape
from grader.rubric.criteria import Advice, Criteria
from grader.rubric.key_types import Keys, LargeSide, LargeSize, Points, Side, Size
from grader.rubric.late import LatePolicy
from grader.rubric.questions import Question
from grader.rubric.signature import DeclaredParameter, FunctionCall, KernelLaunch, MacroName, MatrixStruct

FORMAT = 1
USUAL_MAX_SIDE = 2500
Values = Literal["positive", "signed", "large", "small"]
ElementType = Literal["float", "double", "int", "half", "bfloat16"]
Layout = Literal["row-major", "column-major"]
AS_PATH = {"written_as": "path"}  # in YAML the key names a file or folder, and here it holds the contents
NOT_A_KEY = {"internal": True}


class Input(Keys, frozen=True):
    """A test input. Without files, its values are generated from its name."""

    m: Annotated[bytes | None, Meta(description="A file that holds M.", extra=AS_PATH)] = None  # float32, row by row
    n: Annotated[bytes | None, Meta(description="A file that holds N.", extra=AS_PATH)] = None
    size: Annotated[Size | None, Meta(description="Its size, if that is not the assignment's.")] = None
    values: Annotated[Values, Meta(description="The values to generate: `positive`, `signed`, `large` or `small`.")] = (
        "signed"
    )
    hidden: Annotated[bool, Meta(description="Keeps an input that has files out of the hand-out and reports.")] = False


class HiddenInputs(Keys, frozen=True):
    """Inputs that are generated from a secret."""

    seed: Annotated[int | str, Meta(description="A phrase or number to keep secret.")]
    count: Annotated[int, Meta(ge=1, le=50, description="How many inputs to generate.")] = 3


class StudentDefines(Keys, frozen=True):
    """The `-D` options that students may choose for themselves."""

    names: Annotated[
        tuple[str, ...], Meta(description="A list of the macros that they may set. `*` stands for any letters.")
    ]
    files: Annotated[tuple[str, ...], Meta(description="The files that their options are read from. None is run.")] = (
        "Makefile",
    )


class Code(Keys, frozen=True, kw_only=True):
    """How the code is built and run. A change to any of these keys runs the uploads again."""

    entry: Annotated[
        Literal["function", "main", "kernel", "program"],
        Meta(description="What students write: a host `function`, a libwb `main`, a bare `kernel`, or any `program`."),
    ]
    call: Annotated[FunctionCall | None, Meta(description="With `entry: function`, how to call it.")] = None
    driver: Annotated[
        dict[str, str],
        Meta(description="In place of `call`, a C++ file that calls it, like `reference/driver.cpp`.", extra=AS_PATH),
    ] = {}
    launch: Annotated[KernelLaunch | None, Meta(description="With `entry: kernel`, how to launch it.")] = None
    struct: Annotated[
        MatrixStruct | None, Meta(description="Passes `m`, `n` and `p` as structs of this kind, not as pointers.")
    ] = None

    starter: Annotated[
        dict[str, str], Meta(description="The folder with the files that students start from.", extra=AS_PATH)
    ] = {}
    solution: Annotated[
        dict[str, str], Meta(description="The folder with the files that a right solution changes.", extra=AS_PATH)
    ] = {}
    folder: Annotated[
        str, Meta(description="Reads only this folder of an upload, such as one lab of a repository.")
    ] = ""
    files: Annotated[
        tuple[str, ...], Meta(description="A list of the files that students hand in, by name or exact path.")
    ]
    units: Annotated[
        tuple[str, ...], Meta(description="A list of the files to compile, or of the one `.py` file to import.")
    ]
    defines: Annotated[
        dict[MacroName, str | int | float], Meta(description="Macros to define, as `-D` does for nvcc.")
    ] = {}
    student_defines: Annotated[StudentDefines | None, Meta(description="Lets students set some macros with `-D`.")] = (
        None
    )
    include_paths: Annotated[
        tuple[str, ...], Meta(description="Folders of the upload or the starter to search, as `-I` does.")
    ] = ()
    kernel: Annotated[
        str,
        Meta(
            description="The kernel's usual name. For a bare template, add its arguments, as in `tiled<32>`. With "
            "`entry: program`, `*` stands for any text, as in `*tile*`, and letter case is ignored."
        ),
    ]
    kernel_number: Annotated[
        Annotated[int, Meta(ge=1, le=8)] | None,
        Meta(description="With `entry: program`, which of `main`'s kernels to grade, counted from 1."),
    ] = None
    arguments: Annotated[
        tuple[str | int, ...] | None,
        Meta(description="With `entry: program`, a list of arguments for `main`."),
    ] = None
    any_kernel_name: Annotated[
        bool,
        Meta(
            description="Tries other kernels if none is launched and none has that name. Within `parts` it is off "
            "unless you set it."
        ),
    ] = True
    editable: Annotated[
        tuple[str, ...],
        Meta(description="The functions and macros that students may change. Other changes draw a warning."),
    ] = ()

    matrix_names: Annotated[
        tuple[str, str, str] | None,
        Meta(description="What your course calls M, N and P, as in `[A, B, C]`."),
    ] = None
    type: Annotated[
        ElementType | dict[Literal["m", "n", "p"], ElementType],
        Meta(
            description="`float`, `double`, `int`, `half` or `bfloat16`, or one for each matrix, as in `{m: half, n: "
            "half, p: float}`."
        ),
    ] = "float"
    layout: Annotated[
        Layout | dict[Literal["m", "n", "p"], Layout],
        Meta(description="`row-major` or `column-major`, or one for each matrix."),
    ] = "row-major"
    padding: Annotated[
        int,
        Meta(
            ge=0,
            le=64,
            description="Unused elements after each row or column, to test the leading dimensions.",
        ),
    ] = 0
    alpha: Annotated[float | None, Meta(description="By default 1.5, or 3 for `int`.")] = None
    beta: Annotated[float | None, Meta(description="By default -0.75, or -2 for `int`.")] = None
    precision: Annotated[
        Literal["tf32", "half", "bfloat16"] | None,
        Meta(description="Allows arithmetic in `tf32`, `half` or `bfloat16`."),
    ] = None
    tolerance: Annotated[
        float, Meta(ge=1, le=1e6, description="How many times the rounding bound of its type a cell may be off.")
    ] = 2

    size: Annotated[Size, Meta(description="The assignment's size, at least 4. The kernel is measured at it.")]
    size_macro: Annotated[str | None, Meta(description="The macro that holds the size, if it is compiled in.")] = None
    other_sizes: Annotated[tuple[Size, ...], Meta(description="The sizes that test the use of thread indices.")] = ()
    max_side: Annotated[
        LargeSide,
        Meta(description="The longest side that code for any shape must handle. Longer sizes are halved to fit."),
    ] = USUAL_MAX_SIDE
    large_sizes: Annotated[
        tuple[LargeSize, ...],
        Meta(description="The sizes for speed. The code must be right at them too."),
    ] = ()
    estimate_for: Annotated[
        dict[str, str | int | float | dict[str, float]],
        Meta(
            description="Another GPU for estimates: its `name`, and what differs from `grader/performance/h100.yaml`."
            " Only the H100 is tested."
        ),
    ] = {}
    square: Annotated[bool, Meta(description="Makes every size a square, inherited ones included.")] = False
    multiple_of: Annotated[Side, Meta(description="Rounds every side up to a multiple of this.")] = 1
    standard_launch: Annotated[
        Literal["one-block", "own-block"],
        Meta(description="Our launch of the student's kernel: `one-block`, or their `own-block` on a covering grid."),
    ] = "own-block"
    inputs: Annotated[dict[str, Input], Meta(description="The test inputs of `demo`, by name.")]
    hidden: Annotated[
        HiddenInputs | None, Meta(description="More inputs, in the shapes of the others, that no student sees.")
    ] = None
    checks_output_file: Annotated[
        bool, Meta(description="Also runs `main M N P`, and sends a missing or wrong file P to review.")
    ] = False
    cpu_seconds: Annotated[
        float,
        Meta(
            gt=0, le=1000, description="The CPU time for one upload, up to 1,000. Past it, the upload goes to review."
        ),
    ] = 180

    @property
    def parameters(self) -> tuple[DeclaredParameter, ...]:
        """The parameters that `call` or `launch` declares."""
        declaration = self.call or self.launch
        return declaration.parameters if declaration else ()

    @property
    def is_python(self) -> bool:
        """Whether the code is written in Python, as its first unit says."""
        return any(name.endswith(".py") for name in self.units[:1])


class GradedPart(Keys, frozen=True, kw_only=True):
    """One of several things that are graded in the same upload, such as a naive and a tiled kernel."""

    title: Annotated[str, Meta(description="Its heading in reports.")] = ""
    code: Annotated[Code, Meta(description="The keys of `code` that differ.")]
    criteria: Annotated[Criteria, Meta(description="The keys of `criteria` that differ.")] = Criteria()


class Rubric(Keys, frozen=True, kw_only=True):
    """An assignment: what students hand in, how it is run, and what each part is worth."""

    format: Annotated[int, Meta(description="The version of this file format, which is 1.")]
    name: Annotated[str, Meta(description="A short name, for results and the gradebook.")]
    title: Annotated[str, Meta(description="The heading of the reports and the hand-out.")] = ""
    task: Annotated[str, Meta(description="The task, for the hand-out. It may name a parameter, as in `{tile}`.")] = ""
    sections: Annotated[dict[str, str], Meta(description="The titles of the report's sections, by id.")] = {}
    # With `parts`, this holds the files of all the parts, for reading an upload.
    code: Annotated[
        Code | None, Meta(description="How the code is built and run. A written-only assignment has none.")
    ] = None
    criteria: Annotated[
        Criteria,
        Meta(
            description="What the code earns points for. Every criterion has `points`, `title` and `section`, as "
            "`demo` does."
        ),
    ] = Criteria()
    parts: Annotated[
        dict[Annotated[str, Meta(pattern=r"^[\w-]+$")], GradedPart],
        Meta(description="Several graded parts. Each has an ID, and these keys under it."),
    ] = {}
    questions_about: Annotated[
        str, Meta(description="The part whose kernel the questions are about. By default, the first.")
    ] = ""
    course_files: Annotated[
        tuple[str, ...],
        Meta(description="The course's own files, never read as answers, such as `slides-*.pdf` or `handout/`."),
    ] = ()
    advice: Annotated[Advice, Meta(description="When to give a note on speed, which costs no points.")] = Advice()
    edit_penalty: Annotated[Points, Meta(description="The points taken for edits outside `code.editable`.")] = 0
    parameters: Annotated[
        dict[str, float],
        Meta(description="Named numbers for the task and the questions."),
    ] = {}
    questions: Annotated[
        dict[str, Question], Meta(description="The written questions. Each has an ID, and these keys under it.")
    ] = {}
    late: Annotated[LatePolicy | None, Meta(description="The late policy. Quote a student ID that starts with 0.")] = (
        None
    )
    check_shows_marks: Annotated[
        bool, Meta(description="Lets `check` show the counts, and mark the answers if the rubric has their keys.")
    ] = False
    check_finds_line: Annotated[
        bool, Meta(description="Lets `check` and `serve` search for the line to change. `grade` always does.")
    ] = True
    digest: Annotated[str, Meta(extra=NOT_A_KEY)] = ""

    @property
    def graded_parts(self) -> dict[str, GradedPart]:
        """The parts by id. The code of a rubric without `parts` is one part, whose id is empty."""
        return self.parts or ({"": GradedPart(code=self.code, criteria=self.criteria)} if self.code else {})

    @property
    def needs_no_main(self) -> bool:
        """Whether we call all the code ourselves, and the starter has no `main` to run it with."""
        codes = [part.code for part in self.graded_parts.values()]
        starters = (text for code in codes if not code.is_python for text in code.starter.values())
        has_main = any(re.search(r"\bmain\s*\(", text) for text in starters)
        return bool(codes) and not has_main and all(code.entry in ("function", "kernel") for code in codes)

    @property
    def max_scores(self) -> dict[str, float]:
        """Every criterion's points, in the order of the report."""
        code = {
            criterion_id(part_id, id): criterion.points
            for part_id, part in self.graded_parts.items()
            for id, criterion in part.criteria.by_id().items()
        }
        return code | {id: question.points for id, question in self.questions.items()}


def criterion_id(part_id: str, criterion: str) -> str:
    """Returns the id that results use for a part's criterion, such as `tiled.demo`."""
    return f"{part_id}.{criterion}" if part_id else criterion


def shape_of(size: Size) -> Shape:
    """Returns the three sides of a size. One number stands for a square."""
    return (size, size, size) if isinstance(size, int) else (size[0], size[1], size[2])
