"""Grades one submission. `grade` is the way in: `examine` keeps the evidence, and `judge` turns that into a result."""

import hashlib
from functools import partial
from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from grader.answers import Document, find_answers, mark_answers, read_documents
from grader.checks.part import JudgedPart, judge_part, part_not_run
from grader.checks.scoring import merge_findings
from grader.checks.starter_lines import starter_lines
from grader.cuda.devices.gpu import gpu_name, gpu_problem
from grader.errors import UsageError
from grader.experiments.evidence import CodeEvidence
from grader.intake.submission import Submission
from grader.records import DeviceKind
from grader.repair.edits import unified_diff
from grader.repair.findings import with_repair
from grader.repair.records import Repair, SuggestedEdit
from grader.result import (
    Adjustment,
    Criterion,
    Details,
    DeviceUsed,
    Finding,
    Measured,
    PartDetails,
    Result,
    Section,
    TracedCell,
)
from grader.rubric.criteria import Advice
from grader.rubric.handout import has_hidden_inputs, without_hidden_inputs
from grader.rubric.schema import GradedPart, Rubric, criterion_id
from grader.totals import section_of, totalled
from grader.version import __version__
from grader.wording import finding, sentence

CPU_DEVICE_NAME = "mmgrade's PTX interpreter"
EVIDENCE_FORMAT = 16  # raise it when the evidence changes, so that what was stored is made again
# A "self-check" is what a student may see before the grades are out. A reviewer's "edited-copy" needs only its scores.
Purpose = Literal["grade", "self-check", "edited-copy"]


class Evidence(Struct, frozen=True, kw_only=True):
    """All that was seen of one submission."""

    format: int = EVIDENCE_FORMAT
    submission: Submission  # less the bytes of its documents
    device: DeviceUsed
    documents: tuple[Document, ...] = ()
    # By the id of each graded part. It is None for a part that ran out of time, and empty if the upload was refused.
    code: dict[str, CodeEvidence | None] = {}
    # For a faulty part, by its id. A repair is for the staff's eyes only, so it is never copied into a result.
    repairs: dict[str, Repair] = {}
    traced_cells: dict[str, TracedCell] = {}


class Graded(NamedTuple):
    """A result, and the evidence that it rests on."""

    result: Result
    evidence: Evidence


def grade(
    submission: Submission,
    rubric: Rubric,
    device: DeviceKind,
    purpose: Purpose = "grade",
    known: Evidence | None = None,
    has_spare_core: bool = False,
) -> Graded:
    """Grades a submission. `known` is the evidence from grading it before, which spares running its code again.

    A self-check leaves out the hidden inputs, and names the line to change only if the rubric allows.
    """
    is_self_check = purpose == "self-check"
    if is_self_check and has_hidden_inputs(rubric):
        rubric, known = without_hidden_inputs(rubric), None
    finds_line = rubric.check_finds_line if is_self_check else purpose == "grade"
    evidence = known or examine(submission, rubric, device, finds_line, has_spare_core)
    return Graded(judge(evidence if finds_line else replace(evidence, repairs={}), rubric, is_self_check), evidence)


def choose_device(choice: str) -> DeviceKind:
    """Returns the kind of device for a `--device` option."""
    if choice not in ("auto", "cpu", "gpu"):
        raise UsageError(f"the device must be auto, cpu or gpu, and not {choice}")
    if choice == "gpu" and gpu_name() is None:
        raise UsageError(f"--device gpu needs a GPU: {gpu_problem()}. The CPU device gives the same grades.")
    return "cpu" if choice == "cpu" or gpu_name() is None else "gpu"


def examine(
    submission: Submission, rubric: Rubric, device: DeviceKind, may_search: bool = True, has_spare_core: bool = False
) -> Evidence:
    """Reads the submission's documents, and builds and runs each graded part of its code.

    Where a part is faulty, it then searches for the line to change, if it may. A spare core makes builds early.
    """
    # Imported here, since a regrade never needs the compilers.
    from grader.experiments.cpu_time import OutOfTime
    from grader.experiments.opening import open_runner

    documents = read_documents(submission.documents)
    code: dict[str, CodeEvidence | None] = {}
    located = {}
    for part_id, part in () if submission.why_not_run else rubric.graded_parts.items():
        try:
            with open_runner(submission.sources, part.code, submission.defines_for(part_id), has_spare_core) as runner:
                from grader.experiments.plan import gather_evidence  # while the compilers work
                from grader.repair.locate import locate_fault

                code[part_id] = evidence = gather_evidence(runner, device)
                located[part_id] = locate_fault(runner, evidence, may_search=may_search)
        except OutOfTime:
            code[part_id] = None
    return Evidence(
        submission=replace(submission, documents={}),
        device=DeviceUsed(device, CPU_DEVICE_NAME if device == "cpu" else gpu_name() or ""),
        documents=documents,
        code=code,
        repairs={part_id: found.repair for part_id, found in located.items() if found.repair},
        traced_cells={part_id: found.traced_cell for part_id, found in located.items() if found.traced_cell},
    )


def experiments_digest(rubric: Rubric, device: DeviceKind) -> str:
    """Returns a digest of all that decides what is run. Evidence serves again while it and the upload are the same."""
    code = {part_id: part.code for part_id, part in rubric.graded_parts.items()}
    settings = [EVIDENCE_FORMAT, __version__, device, code, rubric.course_files]
    return hashlib.sha256(msgspec.json.encode(settings)).hexdigest()


def judge(evidence: Evidence, rubric: Rubric, self_check: bool = False) -> Result:
    """Scores the evidence against the rubric.

    A self-check leaves out the written marks, and the counts that give them away.
    """
    submission = evidence.submission
    shows_marks = not self_check or rubric.check_shows_marks or not rubric.questions
    parts = {part_id: _judge_part(part_id, evidence, rubric, shows_marks) for part_id in rubric.graded_parts}
    kernel = parts[rubric.questions_about or next(iter(parts))].kernel if parts else None
    documents = evidence.documents
    if shows_marks:
        answers = mark_answers(documents, rubric, kernel)
    else:
        answers = find_answers(documents, rubric, kernel, submission.blank_sheets)
    written = [marked.criterion for marked in answers]
    findings = [*submission.findings, *(found for part in parts.values() for found in part.findings)]
    if submission.refusal:
        written = [replace(criterion, status="review", reason=submission.refusal) for criterion in written]
    else:
        findings += [found for marked in answers for found in marked.findings]
    result = totalled(
        Result(
            student=submission.student,
            origin=submission.origin,
            assignment=rubric.name,
            title=rubric.title,
            device=evidence.device,
            status="graded",
            score=0,
            max_score=0,
            sections=_sections(rubric, parts, written),
            adjustments=_edit_penalty(evidence, rubric),
            findings=merge_findings(findings),
            measured=kernel.measured if kernel and shows_marks else Measured(),
            estimates=tuple(estimate for part in parts.values() for estimate in part.estimates),
            self_check=not shows_marks,
            grader_version=__version__,
            rubric_digest=rubric.digest,
            upload_digest=submission.digest,
            details=_with_files(parts[""].details if "" in parts else Details(), submission, rubric, findings),
            parts=tuple(_part_details(part_id, rubric, parts[part_id], shows_marks) for part_id in rubric.parts),
        )
    )
    if shows_marks:
        return result
    return replace(result, max_score=sum(criterion.max_score for part in parts.values() for criterion in part.criteria))


def suggested_edits(evidence: Evidence, rubric: Rubric) -> tuple[SuggestedEdit, ...]:
    """Returns, for the staff, the edit that was found for each faulty part and what the code would earn with it.

    Speed is left out of the scores, since the edited code was not timed.
    """
    suggestions, sources = [], evidence.submission.sources
    for part_id, repair in evidence.repairs.items():
        if not repair.mistakes:
            continue
        part, edited = rubric.graded_parts[part_id], sources | repair.edited_files
        judged = judge_part(part_id, part, repair.evidence, rubric.advice, review_reason="", shows_counts=True)
        scores = {each.id: each.score for each in judged.criteria if each.id != criterion_id(part_id, "speed")}
        diff, place = unified_diff(sources, edited), repair.mistakes[0].place
        suggestions.append(SuggestedEdit(place.file, place.line, diff, edited, scores, repair.achieves == "build"))
    return tuple(suggestions)


def judge_code(
    part_id: str,
    part: GradedPart,
    code: CodeEvidence,
    repair: Repair | None,
    advice: Advice,
    *,
    review_reason: str,
    shows_counts: bool,
) -> JudgedPart:
    """Judges the evidence on one part. Each mistake that a repair mends becomes one finding, on its line."""
    judged = partial(judge_part, part_id, part, advice=advice, review_reason=review_reason, shows_counts=shows_counts)
    as_it_is = judged(code)
    if repair is None:
        return as_it_is
    findings = with_repair(as_it_is.findings, repair, lambda edited: judged(edited).findings)
    return replace(as_it_is, findings=findings)


def _judge_part(part_id: str, evidence: Evidence, rubric: Rubric, shows_counts: bool) -> JudgedPart:
    submission, part = evidence.submission, rubric.graded_parts[part_id]
    if submission.why_not_run:
        return part_not_run(part_id, part, submission.why_not_run)
    code = evidence.code[part_id]
    if code is None:
        out_of_time = finding("host.out-of-time", "warning", settings=part.code)
        return part_not_run(part_id, part, out_of_time.message, (out_of_time,))
    repair, doubt = evidence.repairs.get(part_id), submission.code_doubt
    if submission.from_strings and code.main.errors:
        doubt = doubt or sentence("upload.doubt-string-unbuilt")
    if _shares_its_kernel(part_id, evidence, rubric):
        doubt = doubt or sentence("program.one-for-two", launch=code.own_launch)
    judged = judge_code(part_id, part, code, repair, rubric.advice, review_reason=doubt, shows_counts=shows_counts)
    return replace(judged, details=replace(judged.details, traced_cell=evidence.traced_cells.get(part_id)))


def _shares_its_kernel(part_id: str, evidence: Evidence, rubric: Rubric) -> bool:
    """Returns whether a program's kernel was also graded for a part that asks for another."""
    asked = {id: (part.code.kernel, part.code.kernel_number) for id, part in rubric.graded_parts.items()}
    launches = {id: code.own_launch for id, code in evidence.code.items() if code}
    found = {id: (launch.place, launch.kernel) for id, launch in launches.items() if launch and launch.place}
    return part_id in found and any(found[id] == found[part_id] and asked[id] != asked[part_id] for id in found)


def _sections(rubric: Rubric, parts: dict[str, JudgedPart], written: list[Criterion]) -> tuple[Section, ...]:
    """Groups the criteria into sections. Where there are several graded parts, each is one section."""
    by_section: dict[str, list[Criterion]] = {}
    for part_id, judged in parts.items():
        settings = rubric.graded_parts[part_id].criteria.by_id().values()
        for criterion, weighted in zip(judged.criteria, settings, strict=True):
            by_section.setdefault(part_id or weighted.section, []).append(criterion)
    for criterion in written:
        by_section.setdefault(rubric.questions[criterion.id].section, []).append(criterion)
    titles = rubric.sections | {part_id: part.title or part_id for part_id, part in rubric.parts.items()}
    return tuple(section_of(id, titles.get(id, id), criteria) for id, criteria in by_section.items())


def _part_details(part_id: str, rubric: Rubric, judged: JudgedPart, shows_counts: bool) -> PartDetails:
    measured = judged.kernel.measured if judged.kernel and shows_counts else Measured()
    return PartDetails(part_id, rubric.parts[part_id].title or part_id, judged.details, measured)


def _edit_penalty(evidence: Evidence, rubric: Rubric) -> tuple[Adjustment, ...]:
    edits = [edit for code in evidence.code.values() if code for edit in code.edits]
    if not rubric.edit_penalty or not edits or any(edit.another_starter for edit in edits):
        return ()
    title, reason = sentence("criteria.edit-penalty"), sentence("criteria.edit-penalty-reason")
    return (Adjustment("edits", title, -rubric.edit_penalty, reason),)


def _with_files(details: Details, submission: Submission, rubric: Rubric, findings: list[Finding]) -> Details:
    """Adds the upload's files, and the text of those that the student wrote in or that a finding points to."""
    starter = rubric.code.starter if rubric.code else {}
    wanted = {found.file for found in findings} | set(rubric.code.files if rubric.code else ())
    written = submission.written_sources
    sources = {name: text for name, text in written.items() if name in wanted or text != starter.get(name)}
    return replace(details, sources=sources, starter_lines=starter_lines(sources, starter), files=submission.files)
