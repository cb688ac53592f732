"""Runs an assignment that has no `main`, by calling its function or launching its kernel on a public input."""

from collections.abc import Iterator

from msgspec.structs import replace

from grader.checks.findings.phrases import size_words
from grader.errors import UsageError
from grader.experiments.cpu_time import OutOfTime
from grader.experiments.evidence import CodeEvidence, KernelRun, ProgramRun
from grader.experiments.opening import open_runner
from grader.experiments.plan import gather_evidence
from grader.experiments.runs_at_size import printing_run
from grader.intake import Submission
from grader.intake.reading.python import defines, has_main_block
from grader.notebook_cells import cells_among
from grader.records import DeviceKind
from grader.result import Finding
from grader.rubric.handout import without_hidden_inputs
from grader.rubric.inputs import demo_inputs
from grader.rubric.schema import Code, Rubric
from grader.standalone.explaining import explain
from grader.standalone.files import mentions_main
from grader.standalone.findings import without_grading
from grader.standalone.running import DID_NOT_COMPILE, ProgramResult
from grader.wording import finding, sentence


def lacks_main(submission: Submission, rubric: Rubric) -> bool:
    """Returns whether the upload has files of its own, and neither they nor the starter's have a `main`.

    Python has one if it has a `__main__` block, or does not define what we would call.
    """
    has_own = not submission.why_not_run and submission.sources.keys() - set(submission.from_starter)
    if has_own and (code := rubric.code) and code.is_python:
        units = [unit for unit in (*code.units, *cells_among(submission.sources)) if unit in submission.sources]
        text = "\n".join(submission.sources[unit] for unit in units)
        return not has_main_block(text) and defines(text, code.call.function if code.call else code.kernel)
    return bool(has_own) and not any(map(mentions_main, submission.sources.values()))


def call_function(
    submission: Submission, rubric: Rubric, arguments: tuple[str, ...], device: DeviceKind
) -> ProgramResult:
    """Runs each part on the public input that the arguments name, or else on its first."""
    status, outputs, findings = 0, list[str](), list[Finding]()
    for part_id, part in without_hidden_inputs(rubric).graded_parts.items():
        code = _for_one_input(part.code, arguments)
        try:
            with open_runner(submission.sources, code, submission.defines_for(part_id)) as runner:
                evidence = gather_evidence(runner, device, with_speed=False)
                printed = printing_run(runner, demo_inputs(code)[0], evidence.demos[0].runs)
                _, found = explain(runner, rubric, evidence)
        except OutOfTime:
            findings.append(finding("host.out-of-time", "warning", settings=code))
            continue
        findings += [without_grading(each) for each in found if each.severity != "note"]
        outputs += _what_it_gave(evidence, code, printed)
        own = evidence.demos[0].runs.own
        status = status or (DID_NOT_COMPILE if evidence.main.errors else own.trace.ending.status if own else 0)
    return ProgramResult(status, "".join(outputs), tuple(dict.fromkeys(findings)))


def _for_one_input(code: Code, arguments: tuple[str, ...]) -> Code:
    name, *others = arguments or code.inputs
    if name not in code.inputs or (arguments and others):
        raise UsageError(f"there is no main to take arguments. You may name one input: {', '.join(code.inputs)}.")
    given = code.inputs[name]
    return replace(code, size=given.size or code.size, inputs={name: given}, other_sizes=(), large_sizes=())


def _what_it_gave(evidence: CodeEvidence, code: Code, printed: ProgramRun | KernelRun | None) -> Iterator[str]:
    (demo,) = evidence.demos
    own, kernel = demo.runs.own, demo.runs.as_submitted
    if (run := printed or own) and run.output:
        yield run.output.removesuffix("\n") + "\n"
    if product := own.returned if own else kernel and kernel.product:
        name = code.call.function if code.call else code.kernel if code.launch else ""
        yield (
            sentence("run.called", name=name, input=demo.name, size=size_words(demo.runs.shape), product=product) + "\n"
        )
