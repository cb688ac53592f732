"""Gives the evidence that a report shows beside the points. None of it comes from a hidden input."""

from itertools import groupby

from grader.checks.findings.phrases import outcome_words
from grader.checks.kernel_runs import under_own_launch, with_unset_variables
from grader.cuda.runtime.trace import Call
from grader.experiments.evidence import MAX_KEPT_OUTPUT, CodeEvidence, KernelRun, RealSizeRun, RunsAtSize
from grader.records import Shape
from grader.result import KernelOutput, MatrixElement, Measured, Pictures, SweepRow, TimelineEntry
from grader.rubric.matrices import MatmulSpec, element_at
from grader.wording import sentence

_MAX_TIMELINE_ENTRIES = 100
_MAX_STRAY_READS = 256  # of each matrix


def measured(run: KernelRun | None) -> Measured:
    """Returns the counts that the written answers are marked against."""
    if run is None or run.fault:
        return Measured()
    rows, inner, cols = run.shape
    counts = run.work.counts
    per_element = round(run.work.input_loads / (rows * inner + inner * cols), 4)
    return Measured(per_element, counts.busiest_global_loads, counts.busiest_flops)


def run_to_show(evidence: CodeEvidence) -> KernelRun | None:
    """Returns the run at the assignment's size to draw and advise on: the student's own, if that ran to its end."""
    own = evidence.main.own_kernel
    run = own if own and not own.fault and own.work.input_loads else evidence.main.standard
    return run if run and not run.fault and run.work.counts.traffic else None


def pictures(evidence: CodeEvidence, shows_counts: bool) -> Pictures | None:
    """Returns the pictures of P and of the loads. If the assignment's size is right, one that is wrong teaches more."""
    run = run_to_show(evidence)
    if run is None:
        return None
    is_own = run is not evidence.main.standard
    if run.flawless and (failed := _first_flawed_elsewhere(evidence)):
        run, is_own = failed, evidence.has_host_code
    rows, _, cols = run.shape
    # The optimiser may drop the loads that feed an unset variable, and the student wrote them all the same.
    as_written = evidence.unoptimised
    loads = (
        as_written if as_written and (as_written.shape, as_written.geometry) == (run.shape, run.geometry) else run
    ).work
    return Pictures(
        shape=run.shape,
        cells=run.product.cells or ("." * cols,) * rows,
        writers=run.work.writer_of,
        loads_m=loads.loads_m if shows_counts else (),
        loads_n=loads.loads_n if shows_counts else (),
        grid=run.geometry.grid,
        block=run.geometry.block,
        own_launch=is_own,
        stray_reads=_stray_reads(run, evidence.spec),
    )


def kernel_output(evidence: CodeEvidence) -> KernelOutput | None:
    """Returns what the kernel printed at the assignment's size, under the student's launch or else under ours."""
    run = evidence.printing
    if run is None or not run.output:
        return None
    return KernelOutput(run.shape, run.output, len(run.output) >= MAX_KEPT_OUTPUT, bool(evidence.main.own_kernel))


def timeline(evidence: CodeEvidence) -> tuple[TimelineEntry, ...]:
    """Returns the student's CUDA calls at the assignment's size. A call that repeats the one before is counted."""
    run = evidence.main.own or evidence.main.stub
    if run is None:
        return ()
    entries = groupby(
        run.trace.calls,
        key=lambda call: (call.name, call.kind, _summary(call, run.trace.host_addresses), call.place, call.error),
    )
    return tuple(TimelineEntry(*fields, repeats=len(list(calls))) for fields, calls in entries)[:_MAX_TIMELINE_ENTRIES]


def sweep_rows(evidence: CodeEvidence, failed_sizes: list[Shape]) -> tuple[SweepRow, ...]:
    """Returns a row for each other size that was tried, with the outcome under each launch."""

    def words(run: KernelRun | None, failed_to_build: bool) -> str:
        return outcome_words(with_unset_variables(run, evidence) if run else None, failed_to_build)

    small = tuple(
        SweepRow(
            runs.shape,
            own=words(under_own_launch(runs), bool(runs.errors)) if runs.own or runs.errors else "",
            standard=words(runs.standard, bool(runs.errors)) if runs.standard or runs.errors else "",
            passed=runs.shape not in failed_sizes,
        )
        for runs in evidence.sweep
        if runs.own or runs.standard_skipped != "cannot-earn-points"
    )
    real = {run.shape: run for run in evidence.real_sizes}  # a shape that was called again has its last outcome
    return small + tuple(map(_real_size_row, real.values()))


def _real_size_row(run: RealSizeRun) -> SweepRow:
    outcome = sentence("sizes.outcome", run=run)
    own, standard = (outcome, "right" if run.better_launch else "") if run.is_as_submitted else ("", outcome)
    return SweepRow(run.shape, own, standard, passed=run.verdict == "right", checked=run.verdict in ("right", "flawed"))


def _first_flawed_elsewhere(evidence: CodeEvidence) -> KernelRun | None:
    """Returns a run at another public shape that has wrong cells or, failing that, stray reads."""
    public = [demo.closer_look or demo.runs for demo in evidence.demos if not demo.hidden] + list(evidence.sweep)
    runs = [run for each in public if (run := _as_launched(each)) and not run.fault]
    flawed = [run for run in runs if run.product.cells or _stray_reads(run, evidence.spec)]
    return min(flawed, key=lambda run: not run.product.cells, default=None)


def _as_launched(runs: RunsAtSize) -> KernelRun | None:
    """Returns the run under the student's launch, or under ours where theirs was seen to be the same."""
    return runs.standard if runs.own_skipped == "not-needed" else runs.as_submitted


def _stray_reads(run: KernelRun, spec: MatmulSpec) -> tuple[MatrixElement, ...]:
    reads = [hazard for hazard in run.hazards if hazard.kind == "out-of-bounds" and hazard.access == "read"]
    elements: list[MatrixElement] = []
    for name in ("M", "N"):
        offsets = {offset for hazard in reads if hazard.variable == name for offset in hazard.stray_offsets}
        middle = spec.byte_counts(run.shape)[name] / 2
        nearest = sorted((abs(offset - middle), offset) for offset in offsets)[:_MAX_STRAY_READS]
        elements += [element_at(name, offset, run.shape, spec) for _, offset in nearest]
    return tuple(elements)


def _summary(call: Call, host_addresses: dict[str, int]) -> str:
    ends = (call.copy.to, call.copy.source) if call.copy else ()
    matrix = next((name for name, address in host_addresses.items() if address in ends), "")
    return sentence("host.summary", call=call, matrix=matrix)
