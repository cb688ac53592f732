"""Says what one call on a large input shows."""

from math import prod

import numpy as np
from msgspec.structs import replace

from grader.cuda.devices.interface import Counts, Hazard
from grader.experiments.entries import SubmissionRunner
from grader.experiments.evidence import Comparison, Geometry, KernelRun, KernelWork, RealSizeRun
from grader.experiments.launching.launch_kernel import with_matrix_names
from grader.experiments.outcome import CallOutcome, LargeCall
from grader.experiments.products.compare import compare
from grader.experiments.products.reference import exact_expected
from grader.experiments.real_sizes.sampling import SamplingDevice
from grader.records import Buffer
from grader.rubric.inputs import TestInput

_OUR_LIMITS = ("timed-out", "flooded", "unsupported")
_MOST_HAZARDS = 40
_MOST_DIAGNOSED = 2**20  # terms; naming the mistake in a larger product takes seconds


def verdict_on(runner: SubmissionRunner, call: LargeCall, outcome: CallOutcome, device: SamplingDevice) -> RealSizeRun:
    """Returns the record of a call. A sample is "doubtful" where only running all blocks could tell."""
    test_input, trace, shape = call.test_input, outcome.trace, call.test_input.shape
    product = _compared(outcome.output, test_input, runner.code.tolerance, device.is_whole)
    run = _kernel_run(runner, outcome, product, device, test_input)
    is_right = product.pattern == "right" and (trace is None or (trace.finished and not trace.early_accesses))
    record = RealSizeRun(
        shape,
        "flawed",
        sampled=not device.is_whole,
        whole_steps=device.whole_steps,
        stands_alone=device.stands_alone,
        kernel_run=run,
        trace=trace,
        on_host=is_right and device.is_whole and 2 * device.multiplies < prod(shape),  # Winograd's method needs half
        falls_short=device.stands_alone and device.most_multiplies < prod(shape),
        changed=outcome.changed + (("padding",) if _padding_changed(outcome.output, call) else ()),
    )
    hazards, fault = ([each for each in run.hazards if each.is_harmful], run.fault) if run else ([], None)
    is_stuck = fault is not None and fault.reason == "unchanging-loop" and device.is_whole
    if fault and fault.kind in ("never-finishes", "unsupported") and not is_stuck:
        return record if hazards and device.stands_alone else replace(record, verdict="too-large")
    if not device.stands_alone:  # what the blocks that were left out would have stored is unset
        hazards = [each for each in hazards if not _is_unset_global(each)]
    if hazards or fault or record.changed:
        return record if device.stands_alone else replace(record, verdict="doubtful")
    if trace and trace.ending.cause == "lacking":  # no smaller run has been this way
        return replace(record, verdict="doubtful")
    if trace and trace.ending.kind in _OUR_LIMITS and not is_right:
        return replace(record, verdict="too-large")
    if is_right and not record.on_host:
        return replace(record, verdict="right", kernel_run=run and replace(run, hazards=()))
    if device.is_whole:
        return record
    if trace and (not trace.finished or trace.early_accesses or trace.has_failed_work):
        return replace(record, verdict="doubtful")
    return replace(record, verdict="doubtful" if device.stands_alone else "too-large")


def _compared(output: Buffer | None, test_input: TestInput, tolerance: float, is_whole: bool) -> Comparison:
    """Compares P with the product in doubles. Of a sample, the cells that changed count, and the first and the last."""
    if output is None:
        return Comparison("absent")
    rows, _, cols = test_input.shape
    p, _ = test_input.spec.p.view(output, rows, cols)
    stored = p != (0 if test_input.p is None else test_input.p)
    wanted = np.ones_like(stored) if is_whole else stored.copy()
    wanted[0, 0] = wanted[-1, -1] = True
    some_rows = np.flatnonzero(wanted.any(axis=1))
    some_cols = np.flatnonzero(wanted[some_rows].any(axis=0))
    part, window = test_input.part(some_rows, some_cols), np.ix_(some_rows, some_cols)
    expected = exact_expected(part, tolerance)
    found = np.where(wanted[window], p[window].astype(np.float64), expected.product)
    diagnose = is_whole and prod(test_input.shape) <= _MOST_DIAGNOSED
    comparison = compare(found, part, expected, written=stored[window] | ~wanted[window], diagnose=diagnose)
    comparison = replace(comparison, checked=None if is_whole else int(wanted.sum()))
    if (cell := comparison.example) is None:
        return comparison
    example = replace(cell, row=int(some_rows[cell.row]), col=int(some_cols[cell.col]))
    return replace(comparison, example=example, cells=())


def _padding_changed(output: Buffer | None, call: LargeCall) -> bool:
    test_input, (rows, _, cols) = call.test_input, call.test_input.shape
    if output is None or not call.options.leftovers or not test_input.spec.p.padding:
        return False
    before, after = (test_input.spec.p.view(data, rows, cols)[1] for data in (test_input.encoded()["P"], output))
    return not np.array_equal(before, after)


def _kernel_run(
    runner: SubmissionRunner, outcome: CallOutcome, product: Comparison, device: SamplingDevice, test_input: TestInput
) -> KernelRun | None:
    """Returns the kernels' side of the call. The launch that had a flaw, or else did most, stands for all."""
    if not outcome.launches:
        return None
    reports = [report for _, report in outcome.launches]
    launch, _ = max(
        outcome.launches,
        key=lambda pair: (
            bool(pair[1].fault or pair[1].hazards),
            pair[1].counts.multiplies + pair[1].counts.integer_multiplies,
        ),
    )
    names = {kernel.entry: kernel.name for kernel in runner.builds.device(test_input.shape).kernels}
    hazards = [hazard for report in reports for hazard in report.hazards][:_MOST_HAZARDS]
    return KernelRun(
        shape=test_input.shape,
        kernel=names.get(launch.entry, launch.entry),
        geometry=Geometry(launch.grid, launch.block, launch.shared_bytes),
        product=product,
        work=KernelWork(
            Counts(global_load_bytes=device.loaded_bytes),
            device.multiplies,
            did_arithmetic=True,
            steps=sum(report.steps for report in reports),
        ),
        hazards=with_matrix_names(hazards, outcome.names),
        fault=next((report.fault for report in reports if report.fault), None),
    )


def _is_unset_global(hazard: Hazard) -> bool:
    return hazard.kind == "uninitialized-read" and hazard.space == "global"
