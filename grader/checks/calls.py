"""`cuda_calls`: the host's work, with each mistake charged once and none of the kernel's charged at all."""

from collections.abc import Sequence

from grader.checks import host, kernel, transfers
from grader.checks.compiling import build_errors
from grader.checks.marks import Assessment, Findings, Mark, passed_unless, size_words
from grader.experiments.evidence import CodeEvidence, RunsAtSize, Trace
from grader.rubric.criteria import CallWeights
from grader.wording import finding, sentence

ITEMS = CallWeights.__struct_fields__
NEEDED_FOR_OUTPUT = ("memory", "inputs", "launch", "result")


def assess_calls(study: RunsAtSize, evidence: CodeEvidence) -> Assessment:
    trace = _trace_to_judge(study)
    if trace is None:
        errors = build_errors(evidence.host_diagnostics, "host")
        return Assessment(
            tuple(passed_unless(item, errors) for item in ITEMS), doubt=sentence("criteria.does-not-compile")
        )
    stopped = host.why_it_stopped(trace)
    no_launch = () if trace.launches else (*stopped, finding("host.no-launch", "error", calls=len(trace.calls)))
    if not trace.allocations and not trace.launches:
        return Assessment(tuple(passed_unless(item, no_launch) for item in ITEMS), doubt=_doubt(trace))
    causes = _transfers(study, trace)
    causes["launch"] = no_launch or _why_launch_is_bad(study, trace, is_explained=any(causes.values()))
    causes |= _after_wrong_shape(study, trace)
    if no_launch and stopped:
        causes = {item: stopped if found else () for item, found in causes.items()}
    is_charged = any(causes.values())
    bad_frees = host.failed_calls([call for call in trace.calls if call.kind == "free"])
    nothing_allocated = () if trace.allocations else causes["memory"]
    # A program that was stopped by a mistake already charged never reached its frees.
    leaks = () if stopped and is_charged else host.leaks(trace)
    causes["freed"] = bad_frees or nothing_allocated or (stopped + leaks if leaks else ())
    charged_kinds = {"free", "launch"} | ({"allocate", "copy", "set"} if is_charged else set())
    causes["no_failure"] = host.failed_calls([call for call in trace.calls if call.kind not in charged_kinds])
    if stopped and not any(causes.values()):
        causes["no_failure"] = stopped
    remarks = (*stopped, *host.failed_calls(trace.calls), *host.early_accesses(trace), *_forgotten_frees(trace))
    remarks += transfers.host_pointers(study.stand_in) if causes["memory"] else ()
    return Assessment(tuple(passed_unless(item, causes[item]) for item in ITEMS), remarks, doubt=_doubt(trace))


def averaged(assessments: Sequence[Assessment]) -> Assessment:
    """Pro rata over several inputs."""
    marks = tuple(
        Mark(same[0].id, sum(mark.share for mark in same) / len(same), tuple(c for mark in same for c in mark.causes))
        for same in zip(*(assessment.marks for assessment in assessments), strict=True)
    )
    remarks = tuple(remark for assessment in assessments for remark in assessment.remarks)
    return Assessment(marks, remarks, doubt=max(assessment.doubt for assessment in assessments))


def causes_of(assessment: Assessment, items: Sequence[str]) -> Findings:
    return tuple(cause for mark in assessment.marks if mark.id in items for cause in mark.causes)


def _trace_to_judge(study: RunsAtSize) -> Trace | None:
    """The real run's, unless the kernel or its launch may have changed the host's course."""
    own = study.own
    went_through = own and own.trace.finished and own.trial and not own.trial.fault
    return study.stand_in.trace if study.stand_in and not went_through else own.trace if own else None


def _transfers(study: RunsAtSize, trace: Trace) -> dict[str, Findings]:
    own, run = study.own, study.stand_in
    # These outputs prove that the data went both ways, even in a form that the stand-in does not know.
    is_proved = own is not None and (own.computed_on in ("device", "unclear") or own.returned.pattern == "imprecise")
    if run is None or is_proved:
        return {"memory": (), "inputs": (), "result": host.early_accesses(trace)}
    no_room = transfers.why_no_room(trace, study.shape)
    inputs = [cause for name in "MN" for cause in transfers.why_input_is_missing(run, name, study.shape, not no_room)]
    result = transfers.why_result_is_missing(run, study.shape, not no_room)
    if result and own and own.computed_on == "host":
        result = (finding("host.computed-on-host", "error"),)
    fault = own.trial.fault if own and own.trial else None
    if inputs and fault and fault.kind == "illegal-address" and fault.address and not run.host_arguments:
        inputs.insert(0, finding("transfers.host-pointer", "error", trace.launches[0].place, names=()))
    is_host_memory = any(cause.code == "host-pointer-on-device" for cause in inputs)
    if is_host_memory and trace.allocations and transfers.asks_for_result(trace, study.shape):
        result = ()  # the launch that was given the wrong memory is charged once, with the inputs
    return {"memory": no_room, "inputs": tuple(inputs), "result": result}


def _after_wrong_shape(study: RunsAtSize, trace: Trace) -> dict[str, Findings]:
    """P's allocation, the grid and the copy back all follow from its sides, so wrong sides are one mistake."""
    if not study.own or study.own.returned.pattern != "wrong-shape" or not trace.launches:
        return {}
    wrong_shape = kernel.product_findings(study.own.returned, study.shape, None, None)
    has_allocated = sum(call.kind == "allocate" and not call.error for call in trace.calls) >= len("MNP")
    return {"result": wrong_shape, "launch": ()} | ({"memory": ()} if has_allocated else {})


def _forgotten_frees(trace: Trace) -> Findings:
    """Mending the frees that fail would still leave a leak."""
    failed = sum(call.kind == "free" and bool(call.error) for call in trace.calls)
    held = sum(area.kind != "variable" and not area.freed for area in trace.allocations)
    return host.leaks(trace) if trace.ending.kind == "returned" and 0 < failed < held else ()


def _why_launch_is_bad(study: RunsAtSize, trace: Trace, is_explained: bool) -> Findings:
    """`is_explained`: another item already accounts for a poor run."""
    own = study.own
    if refused := host.failed_calls((own.trace if own else trace).launches) or host.refused_launches(trace):
        return refused
    if not own or not own.trial or kernel.merit(study.standard) <= kernel.merit(own.trial):
        return ()
    is_geometry = study.replay is not None and kernel.merit(study.replay) < kernel.merit(study.standard)
    if is_explained and not is_geometry:
        return ()
    trial = study.replay if is_geometry and study.replay else own.trial
    key = "wrong-arguments" if study.replay and not is_geometry else "does-not-fit"
    facts = {
        "trial": trial,
        "standard": study.standard,
        "size": size_words(study.shape),
        "serial": kernel.is_serial(trial),
    }
    return (finding(f"host.{key}", "error", own.trace.launches[0].place, "", **facts),)


def _doubt(trace: Trace) -> str:
    """A host that broke off before its launch shows nothing of the code that came after."""
    if trace.ending.kind == "no-main":
        return sentence("criteria.does-not-compile")
    has_broken_off = not trace.finished and not trace.launches
    return (
        sentence("criteria.stopped-early") if has_broken_off and (trace.calls or trace.ending.kind == "crashed") else ""
    )
