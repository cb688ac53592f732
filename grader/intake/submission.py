"""One student's upload after it has been read. It points to no file, so it can be stored or sent to another machine."""

from msgspec import Struct
from msgspec.structs import replace

from grader.errors import UsageError
from grader.result import Finding

# These end the names of documents that are a part of a file, not a file of their own.
COMMENTS_SUFFIX = " (comments)"
TEXT_CELLS_SUFFIX = " (text cells)"


class Submission(Struct, frozen=True):
    """The sources to compile, the documents to search for answers, and whatever is wrong with the upload."""

    student: str
    digest: str  # of the upload's names and contents, however it was packed
    # What is compiled, by path from the solution's folder and under the names that the rubric expects.
    sources: dict[str, str] = {}
    from_starter: tuple[str, ...] = ()  # the sources that were not uploaded
    from_strings: tuple[str, ...] = ()  # those that we wrote, to include a kernel from a Python string
    documents: dict[str, bytes] = {}  # whatever might hold the written answers, by path in the upload
    blank_sheets: dict[str, str] = {}  # the text of each answer sheet that is as it was handed out, by path
    files: tuple[str, ...] = ()  # every file of the upload
    findings: tuple[Finding, ...] = ()
    # Why a person must look at the code's grade, such as two rival versions. Empty if nobody need.
    code_doubt: str = ""
    # Why nothing could be read, such as a broken archive. Every criterion then goes to review.
    refusal: str = ""
    # Why the code cannot be run, such as its language. The code then goes to review, and the answers are marked.
    code_refusal: str = ""
    origin: str = ""  # as `Upload.origin`
    defines: dict[str, str] = {}  # the student's own -D options, as far as the rubric allows them
    part_defines: dict[str, dict[str, str]] = {}  # the same by graded part, as a Makefile may give each file its own
    # For each of the assignment's files that has versions that differ: their paths, with the graded one first.
    rivals: dict[str, tuple[str, ...]] = {}
    # The upload as it reads with each of the rivals chosen, without its documents. See `with_version`.
    alternatives: dict[str, "Submission"] = {}

    @property
    def written_sources(self) -> dict[str, str]:
        """The sources that a person wrote."""
        return {name: text for name, text in self.sources.items() if name not in self.from_strings}

    @property
    def why_not_run(self) -> str:
        """Why none of the code is built or run. Empty if it is."""
        return self.refusal or self.code_refusal

    def defines_for(self, part_id: str) -> dict[str, str]:
        """Returns the student's -D options for one graded part."""
        return self.part_defines.get(part_id, self.defines)


def with_version(submission: Submission, path: str) -> Submission:
    """Returns the submission with the rival version at `path` graded. It needs no access to the upload."""
    if path not in submission.alternatives:
        choices = ", ".join(submission.alternatives) or "none"
        raise UsageError(f"{path} is not one of this upload's versions to choose from: {choices}")
    chosen = submission.alternatives[path]
    return replace(chosen, documents=submission.documents, files=submission.files, alternatives=submission.alternatives)
