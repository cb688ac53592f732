"""Picks the files of an upload that may hold the written answers. Which of them do is for the marking to say.

A file is passed over only if its name, its folder or its first bytes show it to be something else. When in doubt it is
kept, since a lost answer would be a wrong zero.
"""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath
from posixpath import basename, dirname, join

from grader.intake import names
from grader.intake.reading.comments import own_comments
from grader.intake.reading.expected import ExpectedFiles, is_spelling_of
from grader.intake.reading.paths import folder_of, folder_steps
from grader.intake.submission import COMMENTS_SUFFIX, TEXT_CELLS_SUFFIX
from grader.intake.unpacking.unpack import UnpackedUpload, UnreadFile
from grader.rubric.answer_sheet import SHEET_FILE, answer_sheet
from grader.rubric.schema import Rubric

_SAMPLE_BYTES = 20_000  # of a file's start, to tell its kind
_WRITTEN_SUFFIXES = {".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".tex", ".md"}
_NAMED_AS_ANSWERS = re.compile(
    r"answer|report|write.?up|solution|question|response|worksheet|(?<![a-z])(ans|q\d+)(?![a-z])", re.I
)
_ANSWER_LABEL = re.compile(rb"^\W{0,10}(q(uestion)? ?\d|answer\b)", re.I | re.M)
_NUMBERED_LINE = re.compile(rb"^ {0,10}\(?[1-9a-d][.):] ", re.M)

_DATA_FOLDER = re.compile(
    r"(test[-_]?)?(data(sets?)?|inputs?|outputs?|cases)\d*|tests?|expected|logs?"
    r"|build([-_].*)?|cmake-build.*|obj|bin|debug|release|x64|x86_64",
    re.I,
)
_DATA_NAME = re.compile(r"dim|size|param|matri(x|ces)(?!.?mul)|input|output|gold|expected|data|^[mnpabc]\d*\.", re.I)
_OTHER_FILE = re.compile(
    r".*\.(dat|in|gold|ppm|pgm|mtx|prof|sqlite|cl|hip|cmd|sub|job|qsub|lsf|ini|cfg|conf|xml|css|js|ipynb)"
    r"|dockerfile|doxyfile|requirements\.txt|copying|findcuda.*|nsighteclipse.*",
    re.I | re.S,
)
_LOG_NAME = re.compile(r".*\.(csv|log|out|err|stdout|stderr|[oe]\d{3,})|nohup.*|typescript", re.I | re.S)
_LOG_START = re.compile(
    rb"\s*(==\d+== |==PROF==|nvcc |make(\[\d\])?: |Test (PASSED|FAILED)|\{\"|\[(GPU|TIME|Generic) *\])"
)
# Such as the build that a course's server keeps. Any other link may lead to a report.
_LINKS_TO_ARCHIVES = re.compile(rb"(?:\s*+https?://\S+\.(?:tar|tar\.gz|tgz)\.?(?!\S))++\s*+")
_COMMAND = re.compile(
    rb"\s*(#.*|(\./|\w+=)\S*.*|(nvcc|make|for|do|done|echo|cd|rm|module|export|s(run|batch))\b[^.?]*(\.\S[^.?]*)*)?"
)

_handouts: dict[str, dict[str, list[bytes]]] = {}  # a cache, by the rubric's digest


def find_documents(
    unpacked: UnpackedUpload, rubric: Rubric, expected: ExpectedFiles | None, root: str = ""
) -> dict[str, bytes]:
    """Returns the files that may hold answers, by path. `root` is the folder of the solution."""

    def may_hold_answers(path: str) -> bool:
        is_source = expected.may_be_source(path) if expected else names.is_source(path)
        is_our_report = basename(path) == "report.html" and join(dirname(path), "result.json") in unpacked.files
        return not (is_source or is_our_report or _is_something_else(path, root) or _is_declared(path, rubric))

    found = {
        path: data
        for path, data in unpacked.files.items()
        if may_hold_answers(path) and not _is_machine_text(path, data) and not _is_as_handed_out(path, data, rubric)
    }
    # An answer that is not found may be in one of these, so it must go to review and not to zero.
    unread = [item for item in unpacked.unread if may_hold_answers(item.path) or names.is_notebook(item.path)]
    return found | {item.path: _placeholder(item) for item in unread}


def comment_documents(sources: Mapping[str, str], starter: Mapping[str, str]) -> dict[str, bytes]:
    """Returns the student's own comments in each source, as a document."""
    comments = {path: own_comments(text, starter.values()) for path, text in sources.items()}
    return {path + COMMENTS_SUFFIX: text.encode(errors="replace") for path, text in comments.items() if text}


def is_named_as_answers(path: str) -> bool:
    """Returns whether the file's name says that it holds answers, like "report.pdf" or "q1.txt"."""
    return bool(_NAMED_AS_ANSWERS.search(basename(path)))


def _is_something_else(path: str, root: str) -> bool:
    """Returns whether the name or the folder shows the file to be a script, data or a part of a build."""
    if names.is_tooling(path):
        return True
    if is_named_as_answers(path) or names.suffix(path) in _WRITTEN_SUFFIXES or path.endswith(TEXT_CELLS_SUFFIX):
        return False
    folders = set(folder_steps(folder_of(path))) - set(folder_steps(root))
    in_data_folder = any(map(_DATA_FOLDER.fullmatch, folders))
    return in_data_folder or bool(_OTHER_FILE.fullmatch(basename(path)))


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
    """Returns whether the content shows the file to be a script, a log, a link to a build or a file of numbers."""
    sample = data[:_SAMPLE_BYTES].removeprefix(b"\xef\xbb\xbf")
    if is_named_as_answers(path) or names.suffix(path) in _WRITTEN_SUFFIXES or _ANSWER_LABEL.search(sample):
        return False
    if sample.startswith(b"#!"):
        return True
    if _LINKS_TO_ARCHIVES.fullmatch(sample):
        return True
    if re.fullmatch(rb"[-+.,;#eE\d\s]+", sample):
        numbers = sample.split()
        is_three_sizes = len(numbers) == 3 and b"\n" not in sample.strip() and all(map(bytes.isdigit, numbers))
        return is_three_sizes or len(numbers) > 30 or bool(_DATA_NAME.search(basename(path)))
    if _NUMBERED_LINE.search(sample):
        return False
    is_script = not names.suffix(path) and b"./" in sample and all(map(_COMMAND.fullmatch, sample.splitlines()))
    is_unnamed_log = _LOG_START.match(sample) and re.search(r"out|log|result|prof|run", basename(path), re.I)
    return bool(is_script or is_unnamed_log or _LOG_NAME.fullmatch(basename(path)))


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
