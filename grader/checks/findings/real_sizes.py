"""Findings from a run at a real size, and whose fault it shows."""

from grader.checks.assessment import Findings, SizeFault
from grader.checks.findings import host, kernel, transfers
from grader.checks.findings.phrases import at_size, size_words, when_words
from grader.experiments.evidence import CodeEvidence, HostTrace, RealSizeRun
from grader.wording import finding, sentence

_ITEM_BY_CODE = {"bad-allocation": "memory", "bad-copy": "result", "missing-sync": "result"}
_MOST_HAZARDS = 2


def fault_at_real_size(run: RealSizeRun, evidence: CodeEvidence) -> SizeFault:
    """Returns the causes of a flawed run, with the item that they are charged to."""
    size, seen, trace = size_words(run.shape), run.kernel_run, run.trace
    at = when_words(run.shape, run.after)
    cells = run.shape[0] * run.shape[2]
    # The run stops at its first hazard, and what it had stored by then says nothing.
    product = sentence("sizes.product", product=seen.product, cells=cells) if seen and seen.safe else ""
    facts = {"size": size, "at": at, "product": product}
    hazards = kernel.why_unsafe(seen)[:_MOST_HAZARDS] if seen else ()
    launch_line = next((call.place for call in reversed(trace.launches)), None) if trace else None
    from_host = (
        tuple(at_size(found, run.shape, run.after) for found in _host_faults(run, trace, evidence)) if trace else ()
    )
    if run.after:
        return SizeFault("sizes", (finding("sizes.later-call", "error", None, "", **facts), *(from_host or hazards)))
    if from_host:
        return SizeFault(_ITEM_BY_CODE.get(from_host[0].code, "launch"), from_host)
    if run.changed:
        return _what_was_changed(run, evidence, at)
    if seen is None:
        return SizeFault("sizes", kernel.why_no_launch_fits("no-grid", run.shape, evidence))
    if run.better_launch == seen.geometry or (run.better_launch and trace and len(trace.launches) > 1):
        return SizeFault("inputs", (finding("sizes.host", "error", None, "", **facts), *hazards))
    if run.better_launch:
        geometries = {"geometry": seen.geometry, "better": run.better_launch}
        return SizeFault("launch", (finding("sizes.launch", "error", launch_line, "", **facts, **geometries),))
    wrong = finding("sizes.kernel", "error", None, "", kernel=seen.kernel, **facts)
    return SizeFault("sizes", hazards or (wrong,))


def _host_faults(run: RealSizeRun, trace: HostTrace, evidence: CodeEvidence) -> Findings:
    """Returns what the host code's own calls show to be wrong."""
    if run.on_host:
        return (host.not_from_kernels(trace),)
    if run.changed and run.kernel_run and run.kernel_run.flawless:
        return ()
    if trace.has_failed_work or (run.better_launch and run.kernel_run and not run.kernel_run.safe):
        too_small = transfers.allocations_too_small(trace, run.shape, evidence.spec)
        if failed := too_small or host.failed_calls([call for call in trace.calls if call.kind != "free"]):
            return failed
    if run.kernel_run and not run.kernel_run.safe:
        return ()
    no_launch = () if trace.launches else (finding("host.no-launch", "error", calls=len(trace.calls)),)
    return host.why_it_stopped(trace) or host.early_accesses(trace) or no_launch


def _what_was_changed(run: RealSizeRun, evidence: CodeEvidence, at: str) -> SizeFault:
    name = run.changed[0]
    if name == "padding":
        found = finding("sizes.padding-changed", "error", at=at, by_rows=evidence.spec.p.layout == "row-major")
        return SizeFault("sizes", (found,))
    by_host = transfers.overwriting(run.trace, name, run.shape, evidence.spec) if run.trace else ()
    unplaced = finding("sizes.input-changed", "error", name=name, is_known=False)
    return SizeFault("inputs", by_host) if by_host else SizeFault("sizes", (unplaced,))
