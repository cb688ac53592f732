"""An upload, opened. It holds no paths, so it can be sent to another machine."""

from msgspec import Struct

from grader.result import Finding


class Submission(Struct, frozen=True):
    student: str
    digest: str  # of the upload's names and contents, however it was packed
    # What is compiled, by path from the solution's folder and under the names that the rubric expects.
    sources: dict[str, str] = {}
    from_starter: tuple[str, ...] = ()  # the sources that were not uploaded
    documents: dict[str, bytes] = {}  # every file that might hold the written answers, by path in the upload
    files: tuple[str, ...] = ()  # every file of the upload
    findings: tuple[Finding, ...] = ()
    # Why a person must look at the code's grade, such as two rival copies. Empty if nobody need.
    code_doubt: str = ""
    # Why nothing could be read, such as a broken archive. Every criterion then goes to review.
    refusal: str = ""
    origin: str = ""  # as `Upload.origin`
