"""`demo`: the right output for each test input, computed on the device."""

from grader.checks import calls, host, kernel
from grader.checks.compiling import build_errors
from grader.checks.marks import Assessment, Findings, Mark, size_words
from grader.experiments.evidence import CodeEvidence, Demo, RunsAtSize
from grader.rubric.schema import Code
from grader.wording import finding, sentence


def assess_demo(evidence: CodeEvidence, code: Code) -> Assessment:
    errors = build_errors(evidence.device_diagnostics, "device") + build_errors(evidence.host_diagnostics, "host")
    marks = []
    for demo in evidence.demos:
        passed = _passes(demo.run)
        causes = () if passed else errors or _why_it_failed(demo, evidence)
        size = "" if demo.hidden else size_words(demo.run.shape)
        title = sentence("criteria.input", name=demo.name, hidden=demo.hidden, size=size)
        marks.append(Mark("hidden" if demo.hidden else demo.name, passed, causes, title))
    doubts = _doubts(evidence)
    doubt = sentence("criteria.does-not-compile") if errors else doubts[0].message if doubts else ""
    if code.entry == "kernel" and evidence.kernels and evidence.main.standard is None:
        doubt = sentence("criteria.never-launched")
    return Assessment(tuple(marks), doubts, doubt=doubt)


def study_of(demo: Demo, evidence: CodeEvidence) -> RunsAtSize:
    """The fullest account of a demo's shape."""
    return evidence.main if demo.run.shape == evidence.main.shape else demo.closer_look or demo.run


def _passes(run: RunsAtSize) -> bool:
    return run.own.delivered if run.own else run.standard is not None and run.standard.right


def _why_it_failed(demo: Demo, evidence: CodeEvidence) -> Findings:
    """A fault at the assignment's size explains the other sizes too. A hidden input is never described."""
    if causes := _causes(evidence.main, evidence):
        return causes
    if demo.hidden:
        return (finding("product.hidden", "error"),)
    return _causes(study_of(demo, evidence), evidence) or _causes(demo.run, evidence)


def _causes(study: RunsAtSize, evidence: CodeEvidence) -> Findings:
    own = study.own
    if _passes(study):
        return ()
    if own and own.computed_on in ("host", "unclear"):
        return (finding(f"host.computed-on-{own.computed_on}", "error"),)
    causes = calls.causes_of(calls.assess_calls(study, evidence), calls.NEEDED_FOR_OUTPUT) if own else ()
    trial = max(kernel.under_own_launch(study), study.standard, key=kernel.merit)
    if trial and not causes and own and own.trial:
        trial = own.trial
    causes += kernel.why_wrong(kernel.with_unset_variables(trial, evidence), evidence) if trial else ()
    if causes or not own:
        return causes
    return host.why_it_stopped(own.trace) or kernel.product_findings(own.returned, study.shape, None, None)


def _doubts(evidence: CodeEvidence) -> Findings:
    doubts = []
    if any(demo.run.own and demo.run.own.computed_on == "unclear" for demo in evidence.demos):
        doubts.append(finding("host.computed-on-unclear", "warning"))
    own = evidence.main.own
    if own and own.computed_on == "device" and any(not access.by_stream for access in own.trace.early_accesses):
        doubts.append(finding("host.right-despite-timing", "warning"))
    if evidence.main_run and evidence.main_run.file != "right":
        doubts.append(finding("host.output-file", "warning", state=evidence.main_run.file))
    for demo in evidence.demos:
        on_cpu = demo.run.own.returned if demo.run.own else demo.run.standard.product if demo.run.standard else None
        if (
            demo.gpu
            and on_cpu
            and (on_cpu.pattern == "right") != (demo.gpu.product.pattern == "right" and not demo.gpu.trouble)
        ):
            outputs = (
                "" if demo.hidden else f"CPU device: {on_cpu.sample} ...\nGPU:        {demo.gpu.product.sample} ..."
            )
            doubts.append(finding("product.devices-disagree", "warning", None, outputs, cpu=on_cpu, gpu=demo.gpu))
    return tuple(doubts)
