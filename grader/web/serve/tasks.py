"""What a worker process does for each kind of request. Each task takes the raw request, and returns JSON as bytes."""

import os
import shlex
import tempfile
from base64 import b64encode
from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec
from markupsafe import Markup

from grader.errors import UsageError
from grader.intake import names, read_upload
from grader.intake.limits import SOURCE_BYTES, UploadTooLargeError, megabytes
from grader.intake.unpacking.unpack import unpack
from grader.records import DeviceKind
from grader.reports.phrases import capitalised, clipped, title_of, worst_first
from grader.reports.rendering import render
from grader.reports.student_report import PAGE_LIMITS, run_findings_html, student_page
from grader.result import Finding, Result
from grader.result_file import result_json
from grader.rubric.schema import Rubric
from grader.self_check import check_submission
from grader.standalone import ProgramOptions, ProgramResult, run_program, sources_of_upload
from grader.standalone.calling import call_function, lacks_main
from grader.stepping import read_request, step_page, walk_through
from grader.text import decoded
from grader.web.serve import limits
from grader.web.serve.handout import Handout
from grader.web.serve.limits import RefusalError
from grader.web.serve.uploads import WorkerRequest, as_upload, read_form

LIMITS = PAGE_LIMITS[0]
OUTPUT_CHARACTERS = 50_000
MOST_WRITTEN_FILES = 5


def warm_up(handout: Handout, device: DeviceKind) -> None:
    """Checks the starter, which loads the compilers and templates before the first student has to wait for them."""
    files = {name: text.encode() for name, text in handout.starter.items()}
    submission = read_upload(as_upload(files), handout.rubric)
    student_page(check_submission(submission, handout.rubric, device, has_spare_core=False))


def check_for_api(rubric: Rubric, device: DeviceKind, request: WorkerRequest) -> bytes:
    """Checks an upload, and returns its result.json."""
    return result_json(_check(rubric, device, request))


def check_for_page(rubric: Rubric, device: DeviceKind, request: WorkerRequest) -> bytes:
    """Checks an upload, and returns its report with the lines that the editor should mark."""
    result = _check(rubric, device, request)
    return _for_page(student_page(result, "report.html"), result.findings, result.details.sources)


def run_for_page(handout: Handout, device: DeviceKind, request: WorkerRequest) -> bytes:
    """Runs the upload's own `main` beside its files and the public inputs, and returns what it printed and wrote."""
    form = read_form(request)
    try:
        arguments = tuple(shlex.split(form.arguments.replace("\0", "")))
    except ValueError as error:
        raise RefusalError(400, f"The arguments cannot be read. {error}.") from None
    submission = read_upload(as_upload(form.files), handout.rubric)
    try:
        if handout.rubric.needs_no_main and lacks_main(submission, handout.rubric):
            return _run_page(call_function(submission, handout.rubric, arguments, device), submission.sources, (), {})
        sources = sources_of_upload(submission, handout.rubric)
    except UsageError as error:
        raise RefusalError(400, f"Nothing was run: {error}") from None
    with tempfile.TemporaryDirectory(prefix="mmgrade-") as scratch:
        folder = Path(scratch)
        _write_inputs(folder, handout, form.files)
        given = set(folder.iterdir())
        outcome = run_program(sources, ProgramOptions(folder, arguments, device))
        written = {path.name: _start_of(path) for path in sorted(set(folder.iterdir()) - given)[:MOST_WRITTEN_FILES]}
    return _run_page(outcome, sources.files, sources.notes, written)


def _run_page(
    outcome: ProgramResult, sources: dict[str, str], notes: tuple[str, ...], written: Mapping[str, object]
) -> bytes:
    html = render(
        "serve-run.html",
        outcome=outcome,
        notes=(*notes, *outcome.notes),
        written=written,
        findings=Markup(run_findings_html(outcome.findings, sources)),
        most_characters=OUTPUT_CHARACTERS,
    )
    return _for_page(html, outcome.findings, sources)


def step_for_page(rubric: Rubric, request: WorkerRequest) -> bytes:
    """Returns the page that steps through an upload's kernel, or else the reasons why it does not build."""
    form = read_form(request)
    try:
        wanted = read_request(form.size, form.cell, form.finding)
        walkthrough = walk_through(read_upload(as_upload(form.files), rubric), rubric, wanted)
    except UsageError as error:
        raise RefusalError(400, capitalised(str(error).rstrip(".")) + ".") from None
    if walkthrough.scenes:
        return msgspec.json.encode({"page": step_page(walkthrough)})
    problems, sources = walkthrough.problems, walkthrough.sources
    return _for_page(run_findings_html(problems, sources), problems, sources)


def open_for_page(request: WorkerRequest) -> bytes:
    """Unpacks dropped files or an archive for the editor. Text comes back as text, and other files in base64."""
    files = read_form(request).files
    problems: list[str] = []
    passed_over: list[str] = []
    if has_archive := any(map(names.is_archive_name, files)):
        try:
            unpacked = unpack(as_upload(files).parts)
        except UploadTooLargeError as cause:
            raise RefusalError(413, f"{', '.join(files)} {cause}.") from None
        passed_over, problems = unpacked.passed_over, [f"{unread.path} {unread.cause}." for unread in unpacked.unread]
        files = _as_folders(unpacked.files, top=f"{next(iter(files))}/" if len(files) == 1 else "")
    too_long = [name for name, data in files.items() if names.is_code(name) and len(data) > SOURCE_BYTES]
    problems += [f"{name} is larger than the limit of {megabytes(SOURCE_BYTES)} for source code." for name in too_long]
    _refuse_if_too_large(files)
    opened = [_editor_file(name, data) for name, data in files.items() if name not in too_long]
    reply = {"files": opened, "is_archive": has_archive, "problems": problems, "passed_over": len(passed_over)}
    return msgspec.json.encode(reply)


def _as_folders(files: Mapping[str, bytes], top: str) -> dict[str, bytes]:
    """Returns the files at the paths that unpacking by hand gives. Intake keeps each archive's name as a folder."""
    moved: dict[str, bytes] = {}
    for path, data in files.items():
        *folders, name = path.removeprefix(top).split("/")
        steps = [names.stem(folder) if names.is_archive_name(folder) else folder for folder in folders]
        moved[names.unused_path(names.clean_path("/".join([*steps, name])), moved)] = data
    return moved


def _refuse_if_too_large(files: Mapping[str, bytes]) -> None:
    if len(files) > limits.UPLOAD_FILES:
        raise RefusalError(413, f"Unpacked, it is past the limit of {limits.UPLOAD_FILES} files.")
    if sum(map(len, files.values())) > limits.UPLOAD_BYTES:
        largest, limit = max(files, key=lambda name: len(files[name])), megabytes(limits.UPLOAD_BYTES)
        raise RefusalError(413, f"Unpacked, it is past the limit of {limit}. Its largest file is {largest}.")


def _check(rubric: Rubric, device: DeviceKind, request: WorkerRequest) -> Result:
    submission = read_upload(as_upload(read_form(request).files), rubric)
    return check_submission(submission, rubric, device, request.has_spare_core)


def _write_inputs(folder: Path, handout: Handout, files: Mapping[str, bytes]) -> None:
    """Writes the public inputs, and the student's own files by their last name alone."""
    for name, text in handout.inputs.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    for name, data in files.items():
        path = folder / names.safe_id(Path(name).name)
        if not path.exists():
            path.write_bytes(data)


def _start_of(path: Path) -> str:
    """Returns the start of a file that a program wrote. Without a whole sandbox that could be a link or a pipe."""
    if path.is_symlink() or not path.is_file() or not os.access(path, os.R_OK):
        return ""
    with path.open(encoding="utf-8", errors="replace") as file:
        return file.read(OUTPUT_CHARACTERS + 1)


def _editor_file(name: str, data: bytes) -> dict[str, str]:
    is_editable = len(data) <= SOURCE_BYTES and not data.startswith(b"%PDF") and not names.is_notebook(name)
    text = decoded(data) if is_editable else None
    if text is None or "\0" in text:
        return {"name": name, "base64": b64encode(data).decode()}
    return {"name": name, "text": text}


def _for_page(html: str, findings: Sequence[Finding], sources: Mapping[str, str]) -> bytes:
    """Returns a reply for the page. It has the sources too, since intake may know a file by another name."""
    marks = []
    for finding in worst_first(findings)[: LIMITS.findings]:
        title = capitalised(clipped(title_of(finding), LIMITS.characters))
        mark = {"title": title, "message": clipped(finding.message, LIMITS.characters)}
        if finding.file and finding.line:
            place = {"file": finding.file, "line": finding.line, "columns": finding.columns}
            marks.append(mark | place | {"kind": finding.severity})
        if finding.seen_at:
            marks.append(mark | {"file": finding.seen_at.file, "line": finding.seen_at.line, "kind": "seen"})
    return msgspec.json.encode({"html": html, "marks": marks, "sources": sources})
