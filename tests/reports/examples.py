"""Results made by hand, for what no small upload would give: every part at once, odd shapes, hostile sizes."""

from msgspec import Struct
from msgspec.structs import asdict, replace

from grader.records import Place
from grader.result import (
    Adjustment,
    Answer,
    Cost,
    Criterion,
    Decision,
    Details,
    DeviceUsed,
    Finding,
    Item,
    Lesson,
    MatrixElement,
    Measured,
    PartDetails,
    Pictures,
    Result,
    SweepRow,
    TimelineEntry,
    Timing,
    TracedCell,
)
from grader.totals import section_of, totalled

KERNEL = """/* One thread computes
   one element: for if int. */
__global__ void MatrixMulKernel(Matrix M, Matrix N, Matrix P)
{
    int row = threadIdx.y, col = threadIdx.x;
    float sum = 0.0f;  // the dot product
    for (int k = 0; k <= M.width; k++)
        sum += M.elements[row * M.width + k] * N.elements[k * N.width + col];
    P.elements[row * P.width + col] = sum;
}
"""
HOST = '#include "matrixmul.h"\n' + "// a remark\n" * 20 + "cudaFree(&Md);\n"
KEY = "the-secret-key"

LEAK = Finding("leak", "warning", "Three buffers were never freed.", "host.cu", 22, "cudaFree was given a struct")
OVERRUN = Finding(
    code="out-of-bounds",
    severity="error",
    message="Thread (0, 0) read element 256, and N has 256 (0 to 255). All 256 threads do this once.",
    file="kernel.cu",
    line=7,
    columns=(22, 24),
    seen_at=Place("kernel.cu", 8),
    title="read past the end of N",
    hint="Which values does your loop's counter take?",
    related=(Place("kernel.cu", 3), Place("host.cu", 1)),
    costs=(Cost("thread_ids", 10),),
)
ADVICE = Finding("uncoalesced", "note", "A warp's loads touch 16 sectors.", title="scattered loads")


def grid(rows, columns, value):
    return tuple(tuple(value(y, x) for x in range(columns)) for y in range(rows))


def pictures(rows=16, inner=16, columns=16, side=16):
    """Of square blocks that miss P's last row, and are wrong above the diagonal."""
    across = -(-columns // side)

    def writer(y, x):
        return -1 if y == rows - 1 else ((y // side * across + x // side) * side + y % side) * side + x % side

    cells = grid(rows, columns, lambda y, x: "-" if y == rows - 1 else "x" if x > y else ".")
    return Pictures(
        shape=(rows, inner, columns),
        cells=tuple(map("".join, cells)),
        writers=grid(rows, columns, writer),
        loads_m=grid(rows, inner, lambda y, x: 0 if y == rows - 1 else columns * (1 + (x == 0))),
        loads_n=grid(inner, columns, lambda y, x: rows - 1),
        grid=(across, -(-rows // side), 1),
        block=(side, side, 1),
        stray_reads=tuple(MatrixElement("N", inner, x) for x in range(columns)),
    )


def traced_cell(factors=lambda k: ((3, k), (5, k)), count=16):
    """P[3][5] of a 16 x 16 product. By default its thread walked along a row of N."""
    products = tuple((MatrixElement("M", *m), MatrixElement("N", *n)) for m, n in map(factors, range(count)))
    return TracedCell((16, 16, 16), 3, 5, (5, 3, 0), (0, 0, 0), products)


def result(student="middling", answer=None, **changes):
    answer = answer or Answer(
        "How often is it loaded?", "I think each is loaded\n16 times.", "loaded 16 times", key=KEY
    )
    items = (Item("shared", "Threads share the work", 10, 10), Item("safe", "No hazard", 0, 10, "reads past N"))
    code = (
        Criterion("demo", 25, 25, "passed", "Right output"),
        Criterion("thread_ids", 10, 20, "partial", "Thread ids", "The kernel has a hazard.", items),
    )
    scan = Answer("What is the ratio?", unreadable=("my scan #1.pdf",), key=KEY)
    written = (
        Criterion("q1", 12, 15, "partial", "Question 1", "", (), answer, Decision(12, 0, "A slip in the last step.")),
        Criterion("q2", 0, 20, "review", "Question 2", "The file is a scan.", answer=scan),
    )
    details = Details(
        sources={"kernel.cu": KERNEL, "host.cu": HOST},
        files=("kernel.cu", "host.cu", "my scan #1.pdf"),
        pictures=pictures(),
        timeline=(
            TimelineEntry("cudaMalloc", "allocate", "1024 bytes", Place("host.cu", 3), repeats=3),
            TimelineEntry("MatrixMulKernel", "launch", "1 block of 16 x 16", Place("host.cu", 9)),
            TimelineEntry("cudaFree", "free", "a host address", Place("host.cu", 22), "cudaErrorInvalidValue"),
        ),
        sweep=(SweepRow((5, 5, 5), "", "reads out of bounds", False), SweepRow((8, 8, 8), "right", "right", True)),
        lessons=(Lesson("warps", "What happens at an if?", "No warp of yours splits."),),
        timings=(Timing((1024, 1024, 1024), "There is no GPU."),),
        output="Test PASSED\n",
        traced_cell=traced_cell(),
        starter_lines={"host.cu": ((1, 21),), "kernel.cu": ((1, 4),)},
    )
    whole = Result(
        student=student,
        assignment="mp1.1",
        title="Matrix multiplication in one block",
        device=DeviceUsed("cpu", "CPU device"),
        status="graded",
        score=0,
        max_score=0,
        sections=(section_of("code", "Code", code), section_of("report", "Written answers", written)),
        adjustments=(Adjustment("late", "Late", -4.5, "One day late."),),
        findings=(ADVICE, LEAK, OVERRUN),
        measured=Measured(16, 32, 32),
        grader_version="1.2.3",
        rubric_digest="a" * 64,
        upload_digest="b" * 64,
        details=details,
    )
    return replace(totalled(whole), **changes)


def self_check():
    whole = result(self_check=True, adjustments=())
    unmarked = {
        id: replace(criterion, score=0, max_score=0, status="not_run", reason="", decision=None)
        for id, criterion in whole.criteria.items()
        if criterion.answer
    }
    return totalled(whole, unmarked)


def in_two_parts():
    """A right naive kernel and a faulty tiled one, with no questions."""
    whole = result()
    sections = tuple(
        section_of(id, id.title(), [Criterion(f"{id}.demo", score, 25, status, "Right output")])
        for id, score, status in (("naive", 25, "passed"), ("tiled", 15, "partial"))
    )
    parts = (
        PartDetails("naive", "Naive", Details(output="from the naive kernel")),
        PartDetails("tiled", "Tiled", replace(whole.details, sources={}, files=()), whole.measured),
    )
    findings = (replace(OVERRUN, costs=(Cost("tiled.demo", 10),), parts=("tiled",)),)
    details = Details(whole.details.sources, whole.details.files)
    return totalled(replace(whole, sections=sections, parts=parts, findings=findings, details=details, adjustments=()))


def grader_error(student="unlucky"):
    return result(student, status="grader_error", score=None, sections=(), findings=(), details=Details())


def saying(text, value=None):
    """The full example, with `text` added to all that a person could have typed."""
    value = result() if value is None else value
    if isinstance(value, str):
        return value + text
    if isinstance(value, tuple):
        return tuple(saying(text, member) for member in value)
    if isinstance(value, dict):
        return {name + text: f"// {text}\n{source}" for name, source in value.items() if isinstance(source, str)}
    if isinstance(value, Struct) and not isinstance(value, Pictures | TracedCell):
        fields = {name: field for name, field in asdict(value).items() if field is not None}
        ours = {"id", "criterion", "status", "severity", "kind", "parts"}
        return replace(value, **{name: saying(text, field) for name, field in fields.items() if name not in ours})
    return value
