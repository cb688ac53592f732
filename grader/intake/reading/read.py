"""Reads one upload into a Submission.

The steps are: unpack it, open its notebooks (`notebooks.py`), narrow it to this assignment (`scope.py`), assemble the
code (`code.py`), and pick the files that may hold answers (`documents.py`).
"""

import hashlib
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from grader.errors import UsageError
from grader.intake import names
from grader.intake.limits import UploadTooLargeError
from grader.intake.reading import problems, scope
from grader.intake.reading.code import CodeReader
from grader.intake.reading.documents import blank_sheets, comment_documents, find_documents, is_named_as_answers
from grader.intake.reading.expected import ExpectedFiles
from grader.intake.reading.notebooks import with_notebooks_opened
from grader.intake.reading.paths import folder_of
from grader.intake.submission import Submission
from grader.intake.unpacking.entries import entry_at
from grader.intake.unpacking.unpack import UnpackedUpload, UnreadFile, unpack, without_enclosing_folders
from grader.intake.upload import Upload, UploadItem
from grader.notebook_cells import cell_at
from grader.rubric.schema import Rubric
from grader.wording import finding

_MOST_VERSIONS = 20  # with more, none is prepared for the reviewer to choose; `prefer` still works


def read_path(path: Path, rubric: Rubric, prefer: str | None = None) -> Submission:
    """Reads one student's folder, archive or file."""
    if not Path(path).exists():
        raise UsageError(f"{path}: there is no such folder or file")
    return read_upload(whole_upload(Path(path)), rubric, prefer)


def whole_upload(path: Path) -> Upload:
    """Returns the upload that consists of this one folder, archive or file, and is named after it."""
    entry = entry_at(path)
    return Upload(names.safe_id(entry.owner), (UploadItem("", entry),))


def read_upload(upload: Upload, rubric: Rubric, prefer: str | None = None) -> Submission:
    """Reads an upload. A bad one raises nothing: the submission then has findings, a `code_doubt` or a `refusal`.

    `prefer` is one of the paths in `Submission.rivals`: the version to grade.
    """
    expected = ExpectedFiles(rubric.code, upload.student, rubric.parts) if rubric.code else None
    try:
        unpacked = _unpack(upload, expected)
    except UploadTooLargeError as cause:
        return _too_large(upload, cause)
    files = (*sorted([*unpacked.paths, *unpacked.passed_over]), *upload.set_aside)
    submission = Submission(upload.student, _digest(unpacked), files=files, findings=upload.notes, origin=upload.origin)
    everything = with_notebooks_opened(unpacked)
    if expected is None:
        return _read_written_work(submission, everything, rubric)
    in_folder = scope.declared_folder(everything, expected)
    if in_folder is None:
        return problems.without_folder(submission, expected.folder)
    if rubric.questions:
        submission = _noting_answers_outside(submission, everything, in_folder, expected)
    return _read_code_and_answers(
        submission, _without_libraries(in_folder, expected), everything, rubric, expected, prefer
    )


def _unpack(upload: Upload, expected: ExpectedFiles | None) -> UnpackedUpload:
    """Unpacks the upload, and drops the folders that enclose all of it unless the rubric's paths may name them."""
    if expected is None or not expected.declared_steps:
        return without_enclosing_folders(unpack(upload.parts))
    unpacked = unpack(upload.parts, partial(scope.may_need_large_file, expected=expected))
    return without_enclosing_folders(unpacked, expected.is_packaging)


def _read_written_work(submission: Submission, upload: UnpackedUpload, rubric: Rubric) -> Submission:
    """Fills in the documents for a rubric that has no code."""
    upload = _without_libraries(upload, None)
    documents = find_documents(upload, rubric, None)
    submission = replace(submission, documents=documents, blank_sheets=blank_sheets(upload, rubric))
    if upload.unread and not documents.keys() & upload.files.keys():
        return problems.refused(submission, upload.unread)
    sources = {
        path: data.decode(errors="replace")
        for path, data in upload.files.items()
        if names.is_code(path) and not cell_at(path)
    }
    submission = replace(submission, documents=documents | comment_documents(sources, {}))
    return problems.with_problems(submission, list(problems.unread_problems(upload.unread)))


def _read_code_and_answers(
    submission: Submission,
    upload: UnpackedUpload,
    everything: UnpackedUpload,
    rubric: Rubric,
    expected: ExpectedFiles,
    prefer: str | None,
) -> Submission:
    """Fills in the code, its other versions and the documents. `upload` is the part of `everything` that is read."""
    reader = CodeReader(upload, everything.files, expected)
    code = reader.read(submission, prefer)
    versions = list(dict.fromkeys(path for paths in code.submission.rivals.values() for path in paths))
    if prefer is not None and prefer not in versions:
        raise UsageError(
            f"{prefer} is not one of this upload's versions to choose from: {', '.join(versions) or 'none'}"
        )
    this_lab = upload.only(lambda path: not scope.is_in_any(path, code.other_labs))
    documents = find_documents(this_lab, rubric, expected)
    if rubric.questions:
        documents |= comment_documents(code.own_sources, expected.code.starter)
    alternatives = {
        path: replace(reader.read(submission, path).submission, files=())
        for path in versions
        if len(versions) <= _MOST_VERSIONS
    }
    sheets = blank_sheets(this_lab, rubric)
    return replace(code.submission, documents=documents, blank_sheets=sheets, alternatives=alternatives)


def _without_libraries(upload: UnpackedUpload, expected: ExpectedFiles | None) -> UnpackedUpload:
    libraries = scope.library_folders(upload.paths, expected)
    return upload.only(lambda path: not scope.is_in_any(path, libraries))


def _noting_answers_outside(
    submission: Submission, everything: UnpackedUpload, in_folder: UnpackedUpload, expected: ExpectedFiles
) -> Submission:
    """Adds a warning if a file that is named like answers lies just outside the rubric's folder, and so is not read."""
    roots = {expected.repository_root(path) for path in in_folder.paths} if expected.folder else set()
    outside = [path for path in everything.files if path not in in_folder.files and folder_of(path) in roots]
    paths = [path for path in outside if is_named_as_answers(path) and not expected.may_be_source(path)]
    if not paths:
        return submission
    warning = finding("upload.outside-folder", "warning", folder=expected.folder, paths=paths)
    return problems.with_problems(submission, [problems.UploadProblem(warning)])


def _too_large(upload: Upload, cause: UploadTooLargeError) -> Submission:
    listing = [(part.name or names.readable(part.entry.name), part.entry.size) for part in upload.parts]
    files = tuple(name for name, _ in listing) + upload.set_aside
    digest = hashlib.sha256(repr((listing, str(cause))).encode()).hexdigest()
    empty = Submission(upload.student, digest, files=files, findings=upload.notes, origin=upload.origin)
    return problems.refused(empty, [UnreadFile("The upload", str(cause))])


def _digest(unpacked: UnpackedUpload) -> str:
    """Returns a hash of the files' paths and contents. Stored decisions refer to it, so its recipe must not change."""
    digest = hashlib.sha256()
    unread = {f"{item.path}\0{item.cause}": item.data for item in unpacked.unread}
    for path, data in sorted({**unpacked.files, **unread}.items()):
        digest.update(f"{path}\0{len(data)}\0".encode())
        digest.update(data)
    return digest.hexdigest()
