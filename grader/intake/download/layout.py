"""Tells a class's folder from one student's, mostly by names and counts, when no course system named the files."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from posixpath import basename

from grader.intake import names
from grader.intake.limits import UnreadableFileError
from grader.intake.reading.paths import lab_number, step_key
from grader.intake.reading.resemblance import is_on_subject
from grader.intake.unpacking.archives import explaining_damage
from grader.intake.unpacking.entries import DownloadEntry
from grader.rubric.schema import Code

# Courses that do not number their labs name them for these subjects.
_LAB_SUBJECTS = (
    r"matrixmul(?:t|tiply|tiplication)?|vec(?:tor)?add(?:ition)?|convolution|histogram|(?:list|prefix)(?:scan|sum)"
    r"|reduction|stencil|transpose|devicequery"
)
# A name made of these words alone names a piece of the course's work, not a person.
_WORK_WORDS = re.compile(
    r"(matrix|mat|mul|mult|multiply|multiplication|kernel|gold|template|main|cuda|tiled?|basic|host|device|common"
    r"|mp|lab|hw|homework|assignment|project|worksheet|part|q|answers?|questions?|report|writeup|solutions?|submission"
    r"|readme|notes?|src|source|code|include|inc|lib|libwb|build|bin|obj|debug|release|data|inputs?|outputs?|tests?"
    r"|docs?|images?|img|figures?|scan|page|v|version|old|new|final|copy|backup|attempt|try|first|second|starter"
    rf"|{_LAB_SUBJECTS}|parallel|labs|shared|machineproblems?|tools"
    r"|resubmit|resubmission|fixed|my|of|roster|syllabus|handout|instructions|rubric|grades|todo|stray|untitled|notebook|colab|index)+"
)
_CLASS_WORD = re.compile(
    r"submissions|uploads|students|handins|gradebook"
    r"|(?<![a-z])(class|course|section|download|export|fall|spring|autumn|winter|(cs|cse|ece|ee|comp)\W?\d{3})(?![a-z])",
    re.I,
)
_SECTION_WORD = re.compile(r"section|submissions|uploads|students|handins|gradebook|export", re.I)
_MOST_PROJECT_PARTS = 30
_SOURCE_BYTES_READ = 100_000
WHOLE_UPLOAD_SUFFIXES = (".cu", ".ipynb")  # one such file can be all that a student hands in
_DOCUMENT_SUFFIXES = {
    ".txt",
    ".md",
    ".tex",
    ".pdf",
    ".doc",
    ".docx",
    ".odt",
    ".rtf",
    ".pages",
    ".png",
    ".jpg",
    ".jpeg",
    ".html",
}


def is_container(entry: DownloadEntry) -> bool:
    """Returns whether the entry is a folder or an archive."""
    return entry.kind == "folder" or (entry.kind == "file" and names.is_archive_name(entry.name))


def is_loose_work(entry: DownloadEntry) -> bool:
    """Returns whether the entry is a bare source file or document."""
    return entry.kind == "file" and (_is_code(entry.name) or names.suffix(entry.name) in _DOCUMENT_SUFFIXES)


def owner(entry: DownloadEntry) -> str:
    """Returns the student id that the entry's name gives."""
    return entry.name if entry.kind == "folder" else names.stem(entry.name)


def may_be_student_name(entry: DownloadEntry) -> bool:
    """Returns whether the name may be a student's, unlike "src" or "lab2_final"."""
    return not _WORK_WORDS.fullmatch(_letters(entry))


def _letters(entry: DownloadEntry) -> str:
    return "".join(filter(str.isalpha, owner(entry).lower()))[:60]


def is_named_as_class(entry: DownloadEntry) -> bool:
    """Returns whether the name suggests a class, like "submissions" or "ece408"."""
    return bool(_CLASS_WORD.search(entry.name))


def is_one_upload(entries: Sequence[DownloadEntry]) -> bool:
    """Returns whether a folder with these entries is one student's work."""
    containers = [entry for entry in entries if is_container(entry)]
    people = [entry for entry in containers if may_be_student_name(entry)]
    loose = [entry for entry in entries if is_loose_work(entry)]
    if _has_solution(entries):
        # Or it is the instructor's starter, among the students' folders or bare files.
        others = [
            entry for entry in loose if may_be_student_name(entry) and names.suffix(entry.name) in WHOLE_UPLOAD_SUFFIXES
        ]
        return len(others) < 3 and len(list(islice(filter(_holds_code, people), 2))) < 2
    if people:
        return False
    if containers:
        return bool(loose) or (len(containers) == 1 and "matrixmul" in containers[0].name.lower())
    return len({owner(entry) for entry in loose if may_be_student_name(entry)}) < 2 and not all(
        map(may_be_student_name, loose)
    )


def is_solution(entries: Sequence[DownloadEntry], code: Code | None) -> bool:
    """Returns whether a folder with these entries is one student's, going by the rubric's files or by several labs."""
    labs = [entry for entry in entries if entry.kind == "folder" and _is_lab(entry)]
    return (len(labs) > 1 or _has_rubric_files(entries, code)) and not holds_students(entries, code)


def is_section(entry: DownloadEntry, entries: Sequence[DownloadEntry], code: Code | None) -> bool:
    """Returns whether one of several folders may hold a class. Students also name their work for the course."""
    if _is_repository(entries) or _has_rubric_files(entries, code):
        return False
    inner = [child for child in entries if is_container(child)]
    return bool(_SECTION_WORD.search(entry.name)) or len(inner) == len(entries) == 1 or holds_students(entries, code)


def _is_repository(entries: Sequence[DownloadEntry]) -> bool:
    """Returns whether the entries are the top of a project: they have git's files, a build file or several labs."""
    has_project_file = any(entry.name.startswith(".git") or _is_build_file(entry) for entry in entries)
    return has_project_file or sum(entry.kind == "folder" and _is_lab(entry) for entry in entries) > 1


def is_project(
    top: DownloadEntry, entries: Sequence[DownloadEntry], parts: Sequence[DownloadEntry], code: Code
) -> bool:
    """Returns whether the `parts` that were taken for students' uploads are the pieces of one project.

    A class hands in one lab. Its folder may have git's files or a README too, but then most of it is the assignment.
    """
    if _SECTION_WORD.search(top.name) or len(parts) > _MOST_PROJECT_PARTS:
        return False
    labs = {lab_number(part.name) for part in parts} - {None}
    if len(labs) >= 3 and 2 * len(labs) >= len(parts):
        return True
    if not _is_repository(entries) and not any(entry.name.lower().startswith("readme") for entry in entries):
        return False
    return 2 * sum(may_be_student_name(part) and _holds_assignment(part, code) for part in parts) < len(parts)


def _holds_assignment(entry: DownloadEntry, code: Code, depth: int = 6) -> bool:
    """Returns whether the entry is or holds an archive, a file of the rubric, or CUDA that multiplies matrices."""
    if entry.kind != "file":
        return depth > 0 and any(_holds_assignment(child, code, depth - 1) for child in _children(entry))
    if names.is_archive_name(entry.name) or entry.name in map(basename, code.files):
        return True
    if names.suffix(entry.name) in WHOLE_UPLOAD_SUFFIXES:
        with suppress(UnreadableFileError), explaining_damage(), entry.open() as stream:
            text = stream.read(_SOURCE_BYTES_READ).decode(errors="replace")
            return "__global__" in text and is_on_subject(text, code)
    return False


def is_student_folder(entry: DownloadEntry, code: Code | None) -> bool:
    """Returns whether the entry is a folder with a solution, under a name that may be a student's."""
    return may_be_student_name(entry) and is_solution(_children(entry), code)


def holds_students(entries: Sequence[DownloadEntry], code: Code | None) -> bool:
    """Returns whether at least two entries look like students' uploads. Rubric files beside them are the starter."""
    people = [entry for entry in entries if may_be_student_name(entry) and not entry.name.startswith(".")]
    # Bare files count only where the rubric's own are not beside them, as a solution may have many sources.
    counts_bare_files = not _has_rubric_files(entries, code) or not any(map(_is_build_file, entries))
    bare = [entry for entry in people if entry.kind == "file" and names.suffix(entry.name) in WHOLE_UPLOAD_SUFFIXES]
    uploads = (entry for entry in people if is_container(entry) and _holds_rubric_files(entry, code))
    return (counts_bare_files and len(bare) >= 3) or len(list(islice(uploads, 2))) == 2


def _has_rubric_files(entries: Sequence[DownloadEntry], code: Code | None) -> bool:
    """Returns whether one of the entries is the rubric's folder, or the first step of one of its files' paths."""
    paths = ((code.folder,) if code.folder else code.files) if code else ()
    wanted = {step_key(names.clean_path(path).split("/")[0]) for path in paths}
    return any(step_key(entry.name) in wanted for entry in entries)


def _holds_rubric_files(entry: DownloadEntry, code: Code | None, depth: int = 3) -> bool:
    """Returns whether the rubric's files are in a folder or just below it. An archive is taken to hold them."""
    if entry.kind != "folder":
        return names.is_archive_name(entry.name)
    if code is None or (len(code.files) == 1 and not code.folder and "/" not in code.files[0]):
        return _holds_code(entry)  # a one-file lab may have any name
    children = _children(entry)
    below = (child for child in children if is_container(child) and depth > 0)
    return _has_rubric_files(children, code) or any(_holds_rubric_files(child, code, depth - 1) for child in below)


def _children(entry: DownloadEntry) -> list[DownloadEntry]:
    with suppress(PermissionError):
        return entry.children() if entry.kind == "folder" else []
    return []


def _is_lab(entry: DownloadEntry) -> bool:
    is_named_as_lab = lab_number(entry.name) is not None or re.search(_LAB_SUBJECTS, _letters(entry))
    return bool(is_named_as_lab) and not may_be_student_name(entry)


def _is_build_file(entry: DownloadEntry) -> bool:
    return entry.name.lower() in ("makefile", "cmakelists.txt")


def is_class(entries: Sequence[DownloadEntry], expected: bool) -> bool:
    """Returns whether an inner folder with these entries holds several students' work.

    Unless its name makes a class `expected`, two folders are not enough: they may be one student's two versions.
    """
    if is_one_upload(entries):
        return False
    if expected:
        return len({owner(e) for e in entries if may_be_student_name(e) and (is_container(e) or is_loose_work(e))}) >= 2
    people = [entry for entry in entries if is_container(entry) and may_be_student_name(entry)]
    return not _has_solution(entries) and (len(people) >= 3 or sum(entry.kind == "file" for entry in people) >= 2)


def _is_code(name: str) -> bool:
    return names.is_source(name) or names.is_notebook(name)


def _has_solution(entries: Sequence[DownloadEntry]) -> bool:
    return any(entry.kind == "file" and _is_code(entry.name) and not may_be_student_name(entry) for entry in entries)


def _holds_code(entry: DownloadEntry, depth: int = 4) -> bool:
    if entry.kind != "folder":
        return names.suffix(entry.name) in WHOLE_UPLOAD_SUFFIXES or names.is_archive_name(entry.name)
    return depth > 0 and any(_holds_code(child, depth - 1) for child in _children(entry))
