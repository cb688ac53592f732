"""What goes into the marking of written answers, and what comes out."""

from msgspec import Struct

from grader.records import Dim3, Shape
from grader.result import Criterion, Finding, Measured

PICTURE = "[picture]"  # stands in a document's text where it has one


class Unreadable(Exception):
    """Says why, in words that follow the file's name."""


class Document(Struct, frozen=True):
    """A file that may hold answers, as plain text."""

    name: str
    text: str = ""
    problem: str = ""  # why all or part of it could not be read, in words that follow its name


class KernelFacts(Struct, frozen=True):
    """The student's kernel, under the launch that `thread_ids` took."""

    right: bool
    measured: Measured
    shape: Shape
    block: Dim3 | None = None
    shared_bytes: int = 0


class Marked(Struct, frozen=True):
    criterion: Criterion
    findings: tuple[Finding, ...] = ()
