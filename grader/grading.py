"""One submission from end to end: `examine` runs its code, and `judge` turns what was seen into a result."""

import hashlib

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from grader.answers import Document, KernelFacts, find_answers, mark_answers, read_documents
from grader.checks import details
from grader.checks.advice import advise
from grader.checks.code import assess_code
from grader.checks.efficiency import measured
from grader.checks.scoring import folded, scored
from grader.checks.starter_lines import starter_lines
from grader.cuda.devices.gpu import gpu_name, gpu_problem
from grader.errors import UsageError
from grader.experiments.evidence import CodeEvidence, KernelRun
from grader.intake.submission import Submission
from grader.records import DeviceKind
from grader.result import Adjustment, Criterion, Details, DeviceUsed, Finding, Measured, Result
from grader.rubric.schema import Rubric
from grader.totals import section_of, totalled
from grader.version import __version__
from grader.wording import finding, sentence

CPU_DEVICE_NAME = "mmgrade's PTX interpreter"
EVIDENCE_FORMAT = 1


class Evidence(Struct, frozen=True, kw_only=True):
    format: int = EVIDENCE_FORMAT
    submission: Submission  # less the bytes of its documents
    device: DeviceUsed
    documents: tuple[Document, ...] = ()
    code: CodeEvidence | None = None
    out_of_time: bool = False  # and so there is no evidence on the code


class _Part(Struct, frozen=True):
    """The code's part of a result."""

    criteria: tuple[Criterion, ...] = ()
    findings: tuple[Finding, ...] = ()
    details: Details = Details()
    kernel: KernelFacts | None = None


def choose_device(choice: str) -> DeviceKind:
    if choice not in ("auto", "cpu", "gpu"):
        raise UsageError(f"the device must be auto, cpu or gpu, and not {choice}")
    if choice == "gpu" and gpu_name() is None:
        raise UsageError(f"--device gpu needs a GPU: {gpu_problem()}. The CPU device gives the same grades.")
    return "cpu" if choice == "cpu" or gpu_name() is None else "gpu"


def examine(submission: Submission, rubric: Rubric, device: DeviceKind) -> Evidence:
    from grader.experiments.allowance import OutOfTime
    from grader.experiments.plan import run_experiments  # a regrade never needs the compilers

    evidence = Evidence(
        submission=replace(submission, documents={}),
        device=DeviceUsed(device, CPU_DEVICE_NAME if device == "cpu" else gpu_name() or ""),
        documents=read_documents(submission.documents),
    )
    if not rubric.code or submission.refusal:
        return evidence
    try:
        return replace(evidence, code=run_experiments(submission.sources, rubric.code, device))
    except OutOfTime:
        return replace(evidence, out_of_time=True)


def experiments_digest(rubric: Rubric, device: DeviceKind) -> str:
    """Evidence can be used again while this and the upload stay the same."""
    return hashlib.sha256(msgspec.json.encode([EVIDENCE_FORMAT, __version__, device, rubric.code])).hexdigest()


def judge(evidence: Evidence, rubric: Rubric, self_check: bool = False) -> Result:
    """A self-check withholds the written marks, and the counts that would give the answers away."""
    submission = evidence.submission
    shows_marks = not self_check or rubric.check_shows_marks or not rubric.questions
    code = _judge_code(evidence, rubric, shows_marks)
    documents = evidence.documents
    answers = mark_answers(documents, rubric, code.kernel) if shows_marks else find_answers(documents, rubric)
    written = [marked.criterion for marked in answers]
    findings = [*submission.findings, *code.findings]
    if submission.refusal:
        written = [replace(criterion, status="review", reason=submission.refusal) for criterion in written]
    else:
        findings += [found for marked in answers for found in marked.findings]
    homes = rubric.criteria.by_id() | rubric.questions
    by_section: dict[str, list[Criterion]] = {}
    for criterion in (*code.criteria, *written):
        by_section.setdefault(homes[criterion.id].section, []).append(criterion)
    sources = _own_sources(submission, rubric, findings)
    from_starter = starter_lines(sources, rubric.code.starter) if rubric.code else {}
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
            sections=tuple(section_of(id, rubric.sections.get(id, id), found) for id, found in by_section.items()),
            adjustments=_edit_penalty(evidence, rubric),
            findings=folded(findings),
            measured=code.kernel.measured if code.kernel and shows_marks else Measured(),
            self_check=not shows_marks,
            grader_version=__version__,
            rubric_digest=rubric.digest,
            upload_digest=submission.digest,
            details=replace(code.details, sources=sources, starter_lines=from_starter, files=submission.files),
        )
    )
    return result if shows_marks else replace(result, max_score=sum(c.max_score for c in code.criteria))


def check_model_solution(rubric: Rubric, device: DeviceKind) -> None:
    """A rubric that its own model solution cannot satisfy would fail the whole class."""
    if not rubric.code:
        return
    if not rubric.code.solution:
        raise UsageError(f"rubric {rubric.name}: code.solution: is missing. To grade, we first check a model solution.")
    model = Submission("model solution", "", rubric.code.starter | rubric.code.solution)
    # Speed varies from run to run, and needs a GPU.
    untimed = replace(rubric, criteria=replace(rubric.criteria, speed=None), code=replace(rubric.code, large_sizes=()))
    part = _judge_code(examine(model, untimed, device), untimed, shows_counts=True)
    for criterion in part.criteria:
        if criterion.status != "passed":
            causes = [f"{found.title}: {found.message}" for found in folded(part.findings) if found.severity != "note"]
            cause = next(iter(causes), criterion.reason)
            raise UsageError(
                f"rubric {rubric.name}: code.solution: the model solution earns {criterion.score:g} of "
                f"{criterion.max_score:g} for {criterion.id}, so nobody was graded. {cause}"
            )


def _judge_code(evidence: Evidence, rubric: Rubric, shows_counts: bool) -> _Part:
    submission, settings = evidence.submission, rubric.criteria.by_id()
    if not rubric.code or not evidence.code:
        slow = (finding("host.out-of-time", "warning", settings=rubric.code),) if evidence.out_of_time else ()
        reason = slow[0].message if slow else submission.refusal
        return _Part(tuple(Criterion(id, 0, c.points, "review", c.title, reason) for id, c in settings.items()), slow)
    assessed = assess_code(evidence.code, rubric.code, rubric.criteria, shows_counts)
    criteria, findings = [], list(assessed.remarks)
    for id, weighted in settings.items():
        assessment = assessed.criteria[id]
        criterion, found = scored(id, weighted, replace(assessment, doubt=submission.code_doubt or assessment.doubt))
        criteria.append(criterion)
        findings += found
    run, shown, taken = evidence.code.main.own, details.shown_trial(evidence.code), assessed.taken
    launch = next((call.place for call in run.trace.launches), None) if run else None
    notes, lessons = advise(shown, launch, rubric.advice) if shown else ((), ())
    return _Part(
        tuple(criteria),
        (*findings, *(notes if shown and shown.right else ())),  # speed is no concern until the product is right
        Details(
            pictures=details.pictures(evidence.code, shows_counts),
            timeline=details.timeline(evidence.code),
            sweep=details.sweep(evidence.code, taken.failed_sizes if taken else []),
            lessons=lessons,
            timings=evidence.code.timings,
            output=printer.output if (printer := evidence.code.main_run or run) else "",
        ),
        _kernel_facts(taken.main) if taken else None,
    )


def _kernel_facts(trial: KernelRun) -> KernelFacts:
    """A kernel that strays out of bounds is not the one that its author meant to describe, whatever its product."""
    is_right = trial.right and all(hazard.kind != "out-of-bounds" for hazard in trial.hazards)
    return KernelFacts(is_right, measured(trial), trial.shape, trial.geometry.block, trial.work.counts.shared_bytes)


def _edit_penalty(evidence: Evidence, rubric: Rubric) -> tuple[Adjustment, ...]:
    edits = evidence.code.edits if evidence.code else ()
    if not rubric.edit_penalty or not edits or any(edit.another_starter for edit in edits):
        return ()
    title, reason = sentence("criteria.edit-penalty"), sentence("criteria.edit-penalty-reason")
    return (Adjustment("edits", title, -rubric.edit_penalty, reason),)


def _own_sources(submission: Submission, rubric: Rubric, findings: list[Finding]) -> dict[str, str]:
    """The files that the student wrote in, and any other that a finding points to."""
    starter = rubric.code.starter if rubric.code else {}
    wanted = {found.file for found in findings} | set(rubric.code.files if rubric.code else ())
    return {name: text for name, text in submission.sources.items() if name in wanted or text != starter.get(name)}
