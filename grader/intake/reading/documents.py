"""Picks the files of an upload that may hold the written answers. Which of them do is for the marking to say.

A file is passed over only if its extension or its first bytes show it to be something else. When in doubt it is kept.
"""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath
from posixpath import basename, dirname, join

from grader.intake import names
from grader.intake.reading.comments import own_comments
from grader.intake.reading.expected import ExpectedFiles, is_spelling_of
from grader.intake.submission import COMMENTS_SUFFIX, TEXT_CELLS_SUFFIX
from grader.intake.unpacking.unpack import UnpackedUpload, UnreadFile
from grader.rubric.answer_sheet import SHEET_FILE, answer_sheet
from grader.rubric.schema import Rubric
from grader.text import decoded

_SAMPLE_BYTES = 20_000  # of a file's start, to tell its kind
_NAMED_AS_ANSWERS = re.compile(
    r"answer|report|write.?up|solution|question|response|worksheet|(?<![a-z])(ans|q\d+)(?![a-z])", re.I
)
_ANSWER_LABEL = re.compile(rb"^\W{0,10}(q(uestion)? ?\d|answer\b)", re.I | re.M)
_DATA_OR_LOG = re.compile(
    r"\.(dat|in|gold|ppm|pgm|mtx|prof|sqlite|cl|hip|cmd|sub|job|qsub|lsf|ini|cfg|conf|xml|css|js"
    r"|csv|log|out|err|stdout|stderr|[oe]\d{3,})"
)
_SCRIPT_OR_NUMBERS = re.compile(rb"#!|\s*+(?![1-9][.,;]\s)(?:[-+.,;#eE\d]++\s*+){3,}+\Z")  # "1. 16" is an answer

_handouts: dict[str, dict[str, list[bytes]]] = {}  # a cache, by the rubric's digest


def find_documents(unpacked: UnpackedUpload, rubric: Rubric, expected: ExpectedFiles | None) -> dict[str, bytes]:
    """Returns the files that may hold answers, by path."""

    def may_hold_answers(path: str) -> bool:
        is_source = expected.may_be_source(path) if expected else names.is_source(path)
        is_our_report = basename(path) == "report.html" and join(dirname(path), "result.json") in unpacked.files
        return not (is_source or is_our_report or names.is_tooling(path) or _is_declared(path, rubric))

    found = {
        path: data
        for path, data in unpacked.files.items()
        if may_hold_answers(path) and not _is_as_handed_out(path, data, rubric)
        if not _is_machine_text(path, data) or _may_be_asked_about(data, rubric)
    }
    # An answer that is not found may be in one of these, so it must go to review and not to zero.
    unread = [item for item in unpacked.unread if may_hold_answers(item.path) and not _is_machine_text(item.path, b"")]
    return found | {item.path: _placeholder(item) for item in unread}


def blank_sheets(unpacked: UnpackedUpload, rubric: Rubric) -> dict[str, str]:
    """Returns the text of each answer sheet that was not touched, for a check to point to its fields."""
    sheets = {path: data for path, data in unpacked.files.items() if basename(path) == SHEET_FILE}
    return {
        path: decoded(data[:_SAMPLE_BYTES]) or ""
        for path, data in sheets.items()
        if _is_as_handed_out(path, data, rubric)
    }


def comment_documents(sources: Mapping[str, str], starter: Mapping[str, str]) -> dict[str, bytes]:
    """Returns the student's own comments in each source, as a document."""
    comments = {path: own_comments(path, text, starter) for path, text in sources.items()}
    return {path + COMMENTS_SUFFIX: text.encode(errors="replace") for path, text in comments.items() if text}


def is_named_as_answers(path: str) -> bool:
    """Returns whether the file's name says that it holds answers, like "report.pdf" or "q1.txt"."""
    return bool(_NAMED_AS_ANSWERS.search(basename(path)))


def _is_declared(path: str, rubric: Rubric) -> bool:
    """Returns whether the rubric lists the file, or a folder that holds it, as the course's own or as build options."""
    path = path.removesuffix(TEXT_CELLS_SUFFIX).removesuffix(COMMENTS_SUFFIX)
    options = rubric.code.student_defines.files if rubric.code and rubric.code.student_defines else ()
    is_listed = any(_matches(path, pattern) for pattern in rubric.course_files)
    return is_listed or any(is_spelling_of(path, name) for name in options)


def _matches(path: str, pattern: str) -> bool:
    """Returns whether the end of a path fits a pattern. One that ends in "/" or "/*" takes in a whole folder."""
    pattern = pattern.replace("\\", "/").casefold()
    whole_folder = re.fullmatch(r"(.*?)/\**", pattern)
    steps = names.clean_path(whole_folder[1] if whole_folder else pattern).removeprefix("**/")
    file = PurePosixPath(path.casefold())
    if whole_folder:
        return any(folder.match(steps) for folder in file.parents)
    return file.match(steps) or ("/" not in steps and is_spelling_of(path, steps))


def _is_machine_text(path: str, data: bytes) -> bool:
    """Returns whether the file is a log, data or a script, and no name or label says that it has answers."""
    sample = data[:_SAMPLE_BYTES].removeprefix(b"\xef\xbb\xbf")
    if is_named_as_answers(path) or "readme" in basename(path).lower() or _ANSWER_LABEL.search(sample):
        return False
    return bool(_DATA_OR_LOG.fullmatch(names.suffix(path)) or _SCRIPT_OR_NUMBERS.match(sample))


def _may_be_asked_about(data: bytes, rubric: Rubric) -> bool:
    """Returns whether a log or a file of numbers may be the table that a manual question is about."""
    is_asked = any(question.manual and not question.explains for question in rubric.questions.values())
    return is_asked and 0 < len(data) <= _SAMPLE_BYTES and b"\0" not in data


def _placeholder(item: UnreadFile) -> bytes:
    """Returns the bytes to hand on for a file that we could not open. They must not pass for a blank answer."""
    if item.data and not names.is_notebook(item.path):
        return item.data
    return bytes(64) + f"\nThis is not the student's file, which {item.cause}.\n".encode()


def _is_as_handed_out(path: str, data: bytes, rubric: Rubric) -> bool:
    if basename(path) == SHEET_FILE and rubric.questions:  # the usual case, which spares making the whole hand-out
        return answer_sheet(rubric.questions).encode().split() == data.split()
    if rubric.digest not in _handouts:
        from grader.rubric.handout import handout_files

        _handouts[rubric.digest] = {basename(n): text.encode().split() for n, text in handout_files(rubric).items()}
    words = _handouts[rubric.digest].get(basename(path))
    return words is not None and words == data.split()
