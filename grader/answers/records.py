"""What goes into the marking of written answers, and what comes out."""

from msgspec import Struct

from grader.records import Dim3, Shape
from grader.result import Criterion, Finding, Measured

PICTURE = "[picture]"  # stands in a document's text where it has one
# White text may stand on a dark ground, so a person looks before its absence costs points.
FAINT_TEXT = "has white or tiny text, which was left out"


class Unreadable(Exception):
    """A student's file cannot be read. The message says why, in words that follow the file's name."""


class Document(Struct, frozen=True):
    """A file that may hold answers, as plain text."""

    name: str
    text: str = ""
    problem: str = ""  # why all or part of it could not be read, in words that follow its name
    typed: str = ""  # a plain file before it was tidied, whose lines are those that the student sees


class KernelFacts(Struct, frozen=True):
    """The student's kernel, under the launch that `thread_ids` took."""

    right: bool
    measured: Measured
    shape: Shape
    block: Dim3 | None = None
    shared_bytes: int = 0


class Marked(Struct, frozen=True):
    """One question's criterion, and the findings that explain any lost points."""

    criterion: Criterion
    findings: tuple[Finding, ...] = ()
