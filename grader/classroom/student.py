"""One student's files, from their upload. This runs in any worker, and writes nothing."""

import hashlib
import re
import traceback
from collections.abc import Mapping
from pathlib import PurePosixPath

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from grader import grading
from grader.classroom.decisions import Sighting, decided, left_to_the_instructor, sightings
from grader.classroom.folder import STORE, packed
from grader.classroom.overrides import Override
from grader.classroom.stored import Examined, Judged
from grader.intake import Submission, Upload, late_adjustment, read_upload
from grader.records import DeviceKind
from grader.reports import Row, student_page, summarise
from grader.result import DeviceUsed, Result
from grader.result_file import result_json
from grader.rubric.schema import Rubric
from grader.totals import totalled
from grader.version import __version__
from grader.wording import finding


class Job(Struct, frozen=True):
    upload: Upload
    rubric: Rubric
    device: DeviceKind
    experiments: str
    overrides: dict[str, Override]
    sightings: dict[str, Sighting] = {}
    last_upload: str = ""
    examined: Examined | None = None
    submission: Submission | None = None  # already read, for a worker that cannot see the download


class Graded(Struct, frozen=True):
    row: Row
    files: dict[str, bytes]  # by path in the output folder, in the order to write them
    ran: bool = False
    failure: str = ""


def graded(job: Job, may_run: bool) -> Graded | None:
    """None if the student's code must be run, and may not be here."""
    try:
        return _graded(job, may_run)
    except Exception as error:
        return failed(job, f"{type(error).__name__}: {error}", traceback.format_exc()) if may_run else None


def _graded(job: Job, may_run: bool) -> Graded | None:
    student = job.upload.student
    submission = job.submission or read_upload(job.upload, job.rubric)
    read = packed(submission)
    wanted = Examined(job.experiments, hashlib.sha256(read).hexdigest(), msgspec.Raw())
    files = {}
    evidence = _still_good(job.examined, wanted)
    if ran := evidence is None:
        if not may_run:
            return None
        evidence = grading.examine(submission, job.rubric, job.device)
        files[f"{STORE}/uploads/{student}"] = read
        encoded = msgspec.Raw(msgspec.msgpack.encode(evidence))
        files[f"{STORE}/evidence/{student}"] = packed(replace(wanted, evidence=encoded))
    assert evidence is not None
    result = replace(grading.judge(evidence, job.rubric), student_name=job.upload.name)
    files |= _for_a_person(result, submission)
    drawn = published(_judged(job, result), job.overrides, job.rubric)
    return Graded(drawn.row, files | drawn.files, ran)


def _still_good(examined: Examined | None, wanted: Examined) -> "grading.Evidence | None":
    if examined is None or (examined.experiments, examined.submission) != (wanted.experiments, wanted.submission):
        return None
    try:
        return msgspec.msgpack.decode(examined.evidence, type=grading.Evidence)
    except msgspec.DecodeError:
        return None


def failed(job: Job, cause: str, trace: str = "") -> Graded:
    """The cause may quote a hidden input or a path of ours, so only the instructor is told it."""
    result = Result(
        student=job.upload.student,
        student_name=job.upload.name,
        origin=job.upload.origin,
        assignment=job.rubric.name,
        title=job.rubric.title,
        device=DeviceUsed(job.device, ""),
        status="grader_error",
        score=None,
        max_score=sum(job.rubric.max_scores.values()),
        findings=(finding("classroom.grader-error", "warning"),),
        grader_version=__version__,
        rubric_digest=job.rubric.digest,
        upload_digest=_digest_if_readable(job) if trace else job.last_upload,
    )
    drawn = published(_judged(job, result), job.overrides, job.rubric)
    log = {f"{STORE}/errors/{result.student}": (trace or cause).encode(errors="replace")}
    return Graded(drawn.row, log | drawn.files, failure=cause.encode(errors="replace").decode().split("\n")[0][:300])


def _digest_if_readable(job: Job) -> str:
    try:
        return (job.submission or read_upload(job.upload, job.rubric)).digest
    except Exception:
        return job.last_upload


def _judged(job: Job, result: Result) -> Judged:
    seen = sightings(job.overrides, job.sightings, job.last_upload or result.upload_digest)
    return Judged(result, replace(job.upload, parts=()), seen)


def final(judged: Judged, overrides: Mapping[str, Override], rubric: Rubric) -> Result:
    """The result as the student gets it."""
    result = judged.result
    if result.status == "grader_error":
        if overrides.keys() != rubric.max_scores.keys():
            return result
        result = left_to_the_instructor(result, rubric.max_scores)
    result = decided(result, overrides, sightings(overrides, judged.sightings, result.upload_digest))
    late = rubric.late and late_adjustment(judged.upload, rubric.late, result.score or 0, result.max_score)
    return totalled(replace(result, adjustments=(*result.adjustments, late))) if late else result


def published(judged: Judged, overrides: Mapping[str, Override], rubric: Rubric) -> Graded:
    judged = replace(judged, sightings=sightings(overrides, judged.sightings, judged.result.upload_digest))
    result = final(judged, overrides, rubric)
    files = {
        f"{result.student}/report.html": student_page(result).encode(),
        f"{result.student}/result.json": result_json(result),
        f"{STORE}/marks/{result.student}": packed(replace(judged, applied=dict(overrides))),
    }
    return Graded(summarise(result), files)


def _for_a_person(result: Result, submission: Submission) -> dict[str, bytes]:
    """Copies of the files that we could not read, which the report links to."""
    names = {name for criterion in result.criteria.values() if criterion.answer for name in criterion.answer.unreadable}
    return {
        f"{result.student}/upload/{name}": submission.documents[name]
        for name in sorted(names & submission.documents.keys())
        if _can_be_stored(name, names)
    }


def _can_be_stored(name: str, others: set[str]) -> bool:
    """An archive may hold names that no folder can, and one of them must not stop the class."""
    return (
        len(name.encode()) < 2000
        and all(re.fullmatch(rb"(?!\.\.?$)[^\0]{1,255}", part) for part in name.encode().split(b"/"))
        and others.isdisjoint(map(str, PurePosixPath(name).parents))
    )
