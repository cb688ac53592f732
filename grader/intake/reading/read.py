"""From an upload to a Submission: the sources to compile, the files that may hold answers, and what is amiss."""

import hashlib
from collections.abc import Iterator, Mapping
from pathlib import Path

from msgspec.structs import replace

from grader.errors import UsageError
from grader.intake import limits, names
from grader.intake.limits import UploadTooLargeError, megabytes
from grader.intake.reading.documents import documents
from grader.intake.reading.includes import gathered, is_toolkit_copy
from grader.intake.reading.solution import Fit, Solution, expected_name, find_solution, may_be_source
from grader.intake.submission import Submission
from grader.intake.unpacking.entries import entry_at
from grader.intake.unpacking.unpack import UnpackedUpload, UnreadFile, unpack
from grader.intake.upload import Upload, UploadItem
from grader.result import Finding
from grader.rubric.schema import Code, Rubric
from grader.text import decoded
from grader.wording import finding, sentence

_MOST_LISTED = 10  # unreadable files that get a finding each


def read_path(path: Path, rubric: Rubric) -> Submission:
    """One student's folder, archive or file."""
    if not Path(path).exists():
        raise UsageError(f"{path}: there is no such folder or file")
    return read_upload(whole_upload(Path(path)), rubric)


def whole_upload(path: Path) -> Upload:
    entry = entry_at(path)
    return Upload(
        names.safe_id(entry.name if entry.kind == "folder" else names.stem(entry.name)), (UploadItem("", entry),)
    )


def read_upload(upload: Upload, rubric: Rubric) -> Submission:
    """A bad upload is never an exception: it has findings, a `code_doubt` or a `refusal`."""
    try:
        contents = unpack(upload.parts)
    except UploadTooLargeError as cause:
        listing = [(part.name or names.readable(part.entry.name), part.entry.size) for part in upload.parts]
        files = tuple(name for name, _ in listing) + upload.set_aside
        digest = hashlib.sha256(repr((listing, str(cause))).encode()).hexdigest()
        empty = Submission(upload.student, digest, files=files, findings=upload.notes, origin=upload.origin)
        return _refused(empty, [UnreadFile("The upload", str(cause))])
    paths = [*contents.files, *contents.passed_over, *(item.path for item in contents.unread)]
    submission = Submission(
        upload.student,
        _digest(contents),
        documents=documents(contents, rubric),
        files=(*sorted(paths), *upload.set_aside),
        findings=upload.notes,
        origin=upload.origin,
    )
    if rubric.code:
        return _with_code(submission, contents, rubric.code)
    if contents.unread and not submission.documents.keys() & contents.files.keys():
        return _refused(submission, contents.unread)
    return _noting(submission, *_unread_findings(contents.unread))


def _digest(contents: UnpackedUpload) -> str:
    digest = hashlib.sha256()
    unread = {f"{item.path}\0{item.cause}": item.data for item in contents.unread}
    for path, data in sorted({**contents.files, **unread}.items()):
        digest.update(f"{path}\0{len(data)}\0".encode())
        digest.update(data)
    return digest.hexdigest()


def _with_code(submission: Submission, contents: UnpackedUpload, code: Code) -> Submission:
    texts, not_text = _source_texts(contents.files, code)
    unread = contents.unread + not_text
    solution = find_solution(texts, code)
    lacking = [name for name in code.files if name not in solution.chosen]
    unedited = [name for name in code.files if name in lacking or solution.chosen[name].untouched]
    hiding = [item for item in unread if _may_hold(item, unedited, code)]
    if hiding and (len(unedited) == len(code.files) or not all(item.is_archive for item in hiding)):
        return _refused(submission, hiding)
    placed = {match.path: name for name, match in solution.chosen.items()}
    starter = {name: text for name, text in code.starter.items() if names.is_source(name)}
    sources = gathered(texts, placed, solution.home, solution.copies, starter)
    if sum(map(len, sources.values())) > limits.ALL_SOURCES_BYTES:
        cause = f"is larger than the limit of {megabytes(limits.ALL_SOURCES_BYTES)} for all source files"
        return _refused(submission, [UnreadFile("The solution", cause)])
    doubts = [*_doubts(solution, code), *(sentence("upload.doubt-unread", item=item) for item in hiding[:1])]
    submission = replace(
        submission,
        sources=sources,
        from_starter=tuple(name for name in starter if name not in solution.chosen),
        code_doubt=" ".join(doubts),
    )
    return _noting(submission, *_unread_findings(unread), *_solution_findings(solution, code, submission.files))


def _source_texts(files: Mapping[str, bytes], code: Code) -> tuple[dict[str, str], list[UnreadFile]]:
    texts, unread = {}, []
    room = limits.ALL_SOURCES_BYTES * 4  # rival copies too
    # Those with the assignment's names come first, so that a copy of a whole SDK cannot crowd them out.
    for path in sorted(files, key=lambda path: not expected_name(path, code)):
        data = files[path]
        if not may_be_source(path, code) or (is_toolkit_copy(path, data) and not expected_name(path, code)):
            continue
        if len(data) > limits.SOURCE_BYTES:
            unread.append(
                UnreadFile(path, f"is larger than the limit of {megabytes(limits.SOURCE_BYTES)} for source code")
            )
        elif (room := room - len(data)) < 0:
            unread.append(UnreadFile(path, "is past the limit for all source files"))
        elif (text := decoded(data)) is None or "\0" in text.rstrip("\0"):
            unread.append(UnreadFile(path, "is not a text file"))
        else:
            texts[path] = text
    return texts, unread


def _may_hold(item: UnreadFile, wanted: list[str], code: Code) -> bool:
    """Whether a required file that we lack may be in this one."""
    if named := expected_name(item.path, code):
        return named[0] in wanted
    nothing_found = len(wanted) == len(code.files)
    return bool(wanted) and (item.is_archive or (nothing_found and names.suffix(item.path) in ("", ".cu")))


def _doubts(solution: Solution, code: Code) -> Iterator[str]:
    if solution.chosen.keys().isdisjoint(code.files):
        yield sentence("upload.doubt-no-source", files=code.files)
    for name, match in solution.chosen.items():
        if name in solution.rivals:
            yield sentence("upload.doubt-rivals", name=name, taken=match.path, others=solution.rivals[name])
        elif match.fit == Fit.GUESS:
            yield sentence("upload.doubt-guess", name=name, taken=match.path)


def _solution_findings(solution: Solution, code: Code, files: tuple[str, ...]) -> Iterator[Finding]:
    if solution.chosen.keys().isdisjoint(code.files):
        yield finding("upload.no-source", "error", files=code.files, found=files)
        return
    if all(match.untouched for name, match in solution.chosen.items() if name in code.files):
        yield finding("upload.untouched", "warning")
    for name in code.files:
        if name not in solution.chosen:
            yield finding("upload.missing", "warning", name=name, replaced=name in code.starter)
    for name, match in solution.chosen.items():
        if name in solution.rivals:
            yield finding("upload.rivals", "warning", name=name, taken=match.path, others=solution.rivals[name])
        elif match.fit != Fit.EXACT:
            guess = match.fit == Fit.GUESS
            yield finding("upload.misnamed", "warning" if guess else "note", name=name, taken=match.path, guess=guess)


def _unread_findings(unread: list[UnreadFile]) -> list[Finding]:
    findings = [finding("upload.unread", "warning", item=item) for item in unread[:_MOST_LISTED]]
    if rest := unread[_MOST_LISTED:]:
        findings.append(finding("upload.more-unread", "warning", paths=[item.path for item in rest]))
    return findings


def _refused(submission: Submission, causes: list[UnreadFile]) -> Submission:
    refusal = " ".join(f"{item.path} {item.cause}." for item in causes[:_MOST_LISTED])
    return _noting(replace(submission, refusal=refusal), finding("upload.refused", "error", refusal=refusal))


def _noting(submission: Submission, *findings: Finding) -> Submission:
    return replace(submission, findings=submission.findings + findings)
