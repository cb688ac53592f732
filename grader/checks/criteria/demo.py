"""The criterion `demo`: the right output for each test input, computed on the device."""

from collections.abc import Iterator

from grader.checks.assessment import Assessment, Findings, ItemScore
from grader.checks.criteria.cuda_calls import NEEDED_FOR_OUTPUT, assess_host_code
from grader.checks.findings import host, kernel
from grader.checks.findings.compiler import build_errors
from grader.checks.findings.phrases import size_words
from grader.checks.kernel_runs import rank, under_own_launch, with_unset_variables
from grader.experiments.evidence import CANNOT_LAUNCH, CodeEvidence, DemoRun, RunsAtSize
from grader.result import Finding
from grader.wording import finding, sentence


def assess_demo(evidence: CodeEvidence) -> Assessment:
    """Assesses the test inputs. Each is one item, which passes or fails."""
    errors = build_errors(evidence.device_diagnostics, "device") + build_errors(evidence.host_diagnostics, "host")
    # A fault at the assignment's size explains the other sizes too.
    common_causes = errors or _why_it_failed(evidence.main, evidence)
    items = []
    for demo in evidence.demos:
        passed = _passes(demo.runs)
        causes = () if passed else common_causes or _why_only_this_failed(demo, evidence)
        size = "" if demo.hidden else size_words(demo.runs.shape)
        title = sentence("criteria.input", name=demo.name, hidden=demo.hidden, size=size)
        items.append(ItemScore("hidden" if demo.hidden else demo.name, passed, causes, title))
    open_questions = tuple(_open_questions(evidence))
    review_reason = open_questions[0].message if open_questions else ""
    if errors:
        review_reason = sentence("criteria.does-not-compile")
    elif not evidence.has_host_code and evidence.main.standard_skipped in CANNOT_LAUNCH:
        review_reason = sentence("criteria.never-launched")
    return Assessment(tuple(items), open_questions, review_reason=review_reason)


def _passes(runs: RunsAtSize) -> bool:
    return runs.own.delivered if runs.own else runs.as_submitted is not None and runs.as_submitted.right


def _why_only_this_failed(demo: DemoRun, evidence: CodeEvidence) -> Findings:
    """Returns why a test input failed, though the assignment's size is right. A hidden input is never described."""
    if demo.hidden:
        return (finding("product.hidden", "error"),)
    return _why_it_failed(evidence.fullest_runs(demo), evidence) or _why_it_failed(demo.runs, evidence)


def _why_it_failed(runs: RunsAtSize, evidence: CodeEvidence) -> Findings:
    """Returns why the output on one input is wrong: the host code's faults first, and then the kernel's."""
    own = runs.own
    if _passes(runs):
        return ()
    if own and own.computed_on == "host":
        return (host.not_from_kernels(own.trace),)
    if own and own.computed_on == "unclear":
        return (finding("host.computed-on-unclear", "error"),)
    causes = assess_host_code(runs, evidence).causes(NEEDED_FOR_OUTPUT) if own else ()
    # If the host code is at fault, the kernel is blamed only for what is still wrong in its best run.
    best = max(under_own_launch(runs), runs.standard, key=rank)
    run = best if causes else runs.own_kernel or best
    if run:
        wrong = kernel.why_wrong(with_unset_variables(run, evidence), evidence)
        causes += kernel.students_own(wrong, run, runs, evidence)
    elif not own:
        causes += kernel.why_not_launched(runs, evidence)
    if causes or not own:
        return causes
    return host.why_it_stopped(own.trace) or kernel.product_findings(own.returned, runs.shape, evidence.spec)


def _open_questions(evidence: CodeEvidence) -> Iterator[Finding]:
    """Yields what the runs leave for a person to decide."""
    if any(demo.runs.own and demo.runs.own.computed_on == "unclear" for demo in evidence.demos):
        yield finding("host.computed-on-unclear", "warning")
    own = evidence.main.own
    if own and own.computed_on == "device" and any(not access.by_stream for access in own.trace.early_accesses):
        yield finding("host.right-despite-timing", "warning")
    if evidence.main_run and evidence.main_run.file != "right":
        yield finding("host.output-file", "warning", state=evidence.main_run.file)
    for demo in evidence.demos:
        runs, gpu = demo.runs, demo.gpu
        on_cpu = runs.own.returned if runs.own else runs.standard.product if runs.standard else None
        if gpu and on_cpu and (on_cpu.pattern == "right") != (gpu.product.pattern == "right" and not gpu.stopped_by):
            outputs = "" if demo.hidden else f"CPU device: {on_cpu.sample} ...\nGPU:        {gpu.product.sample} ..."
            yield finding("product.devices-disagree", "warning", None, outputs, cpu=on_cpu, gpu=gpu)
