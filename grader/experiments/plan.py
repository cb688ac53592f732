"""Decides what to build and run. It knows no weights, so a change of weights needs no new run."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache

from msgspec.structs import replace

from grader.cuda.compiler import warm_up
from grader.cuda.devices.gpu import warm_up_gpu
from grader.experiments.builds import with_size
from grader.experiments.edits import edits_outside
from grader.experiments.entries import SubmissionRunner
from grader.experiments.evidence import CodeEvidence, DemoRun, KernelRun, MainRun, ProgramRun, RunsAtSize, SkipReason
from grader.experiments.gpu import confirm_on_gpu
from grader.experiments.host_runs.output_file import run_main_with_files
from grader.experiments.opening import open_runner
from grader.experiments.options import PRINTING, RunOptions
from grader.experiments.real_sizes.plan import try_real_sizes, vouched_large_sizes
from grader.experiments.runs_at_size import (
    add_own_run,
    add_standard_run,
    make_all_runs,
    no_runs,
    printing_run,
    relaunch,
    standard_run,
)
from grader.experiments.sweep import sweep
from grader.records import DeviceKind, Shape
from grader.rubric.inputs import TestInput, demo_inputs
from grader.rubric.schema import Code


def run_experiments(
    sources: Mapping[str, str], code: Code, student_defines: Mapping[str, str], device_kind: DeviceKind
) -> CodeEvidence:
    """Builds and runs one graded part of a submission. Raises OutOfTime if it takes more CPU time than allowed."""
    with open_runner(sources, code, student_defines) as runner:
        return gather_evidence(runner, device_kind)


def gather_evidence(runner: SubmissionRunner, device_kind: DeviceKind, with_speed: bool = True) -> CodeEvidence:
    """Makes every run: at the assignment's size, on the test inputs, at the other sizes, and at real sizes."""
    warm_up()
    if device_kind == "gpu":
        warm_up_gpu()
    return completed(runner, first_look(runner), device_kind, with_speed)


def first_look(runner: SubmissionRunner) -> CodeEvidence:
    """Makes the runs at the assignment's size, and returns them as if the rubric had that one input."""
    shape = runner.shape
    main = _with_products_counted(runner, make_all_runs(runner, test_input := runner.probe(shape), main=None))
    return CodeEvidence(
        spec=runner.spec,
        has_host_code=runner.has_host_code,
        kernel_name=runner.code.kernel,
        declared_launch=runner.code.launch,
        host_diagnostics=runner.builds.host(shape).diagnostics,
        device_diagnostics=runner.builds.device(shape, PRINTING).diagnostics,  # with any about printf's formats
        kernels={kernel.name: kernel.place for kernel in runner.builds.device(shape).kernels},
        main=main,
        demos=(DemoRun(test_input.name, False, main),),
        unoptimised=_unoptimised(runner, main),
        own_launch=runner.own_launch,
    )


def completed(
    runner: SubmissionRunner, first: CodeEvidence, device_kind: DeviceKind, with_speed: bool = True
) -> CodeEvidence:
    """Adds all the other runs to a first look."""
    code, sources, shape, main = runner.code, runner.sources, runner.shape, first.main
    closer_look = cache(lambda other_shape: make_all_runs(runner, runner.probe(other_shape), main))
    test_inputs = demo_inputs(code)
    demos = [_demo(runner, test_input, main, closer_look) for test_input in test_inputs]
    if device_kind == "gpu":
        demos = [confirm_on_gpu(runner, *pair) for pair in zip(demos, test_inputs, strict=True)]
    at_size = with_size(sources, code, shape[0])
    resized_files = [name for name, text in (at_size or sources).items() if text != sources[name]]
    starter = with_size(code.starter, code, shape[0]) or code.starter
    printing = printing_run(runner, runner.probe(shape), main)
    evidence = replace(
        first,
        demos=tuple(demos),
        sweep=sweep(runner, main),
        printing=printing.kernel_run if isinstance(printing, ProgramRun) else printing,
        main_run=_main_run(runner, test_inputs, demos) if code.checks_output_file else None,
        size_was_varied=at_size is not None,
        other_header_size=any(sources[name] != code.starter.get(name) for name in resized_files),
        edits=tuple(edits_outside(at_size or sources, starter, code.editable)),
    )
    evidence = replace(evidence, real_sizes=try_real_sizes(runner, evidence))
    return _with_speed(runner, evidence, device_kind) if with_speed and code.large_sizes else evidence


def _with_speed(runner: SubmissionRunner, evidence: CodeEvidence, device_kind: DeviceKind) -> CodeEvidence:
    """Adds the estimated and the measured times at the large sizes."""
    # Imported here, so that a rubric with no large sizes does not wait for them.
    from grader.experiments.estimates import estimate_large_sizes
    from grader.experiments.timing import time_large_sizes

    all_runs = (evidence.main, *(demo.runs for demo in evidence.demos))
    runs = [each.as_submitted for each in all_runs]
    is_right = all(run and run.right for run in runs) and all(each.own.delivered for each in all_runs if each.own)
    estimates = tuple(estimate_large_sizes(runner, vouched_large_sizes(runner, evidence))) if is_right else ()
    return replace(evidence, estimates=estimates, timings=tuple(time_large_sizes(runner, runs, estimates, device_kind)))


def _demo(
    runner: SubmissionRunner, test_input: TestInput, main: RunsAtSize, closer_look: Callable[[Shape], RunsAtSize]
) -> DemoRun:
    """Runs one test input. A flaw at a new shape is then looked into on a public input of that shape."""
    name, hidden, is_new_shape = test_input.name, test_input.hidden, test_input.shape != main.shape
    if main.hangs and not is_new_shape:
        return DemoRun(name, hidden, no_runs(test_input, "hangs"))
    runs = add_own_run(runner, test_input, no_runs(test_input))
    if runs.own_skipped == "no-host-code":
        return DemoRun(name, hidden, add_standard_run(runner, test_input, runs, main))
    if runs.hangs and main.hangs:  # that was looked into, but the host code must not answer for an endless kernel
        is_kernel = runs.own_kernel is not None and runs.own_kernel.endless
        stub = runner.run_with_stub(runner.probe(test_input.shape)) if is_kernel else None
        return DemoRun(name, hidden, replace(runs, stub=stub))
    has_flaw = not (runs.own and runs.own.flawless)
    return DemoRun(name, hidden, runs, closer_look(test_input.shape) if has_flaw and is_new_shape else None)


def _with_products_counted(runner: SubmissionRunner, main: RunsAtSize) -> RunsAtSize:
    """Counts, for each run with a wrong product, the multiplications whose two factors both came from the inputs.

    A kernel whose tiles are not shared loads little and multiplies much, but hardly ever what it loaded.
    """
    if main.own and main.own.delivered:  # it is only our launch that does not suit this kernel
        return main
    test_input = runner.probe(main.shape)

    def needs_count(run: KernelRun) -> bool:
        return run.product.pattern != "right" and run.is_parallel_attempt and not run.fault

    def counted(run: KernelRun | None) -> KernelRun | None:
        if run is None or not needs_count(run):
            return run
        traced = relaunch(runner, test_input, run.kernel, run.geometry, RunOptions(trace=True))
        return replace(run, input_products=traced.input_products) if traced else run

    own = main.own
    if own and own.kernel_run and needs_count(own.kernel_run):
        traced = runner.run_program(test_input, RunOptions(trace=True))
        if not isinstance(traced, str) and traced.kernel_run:
            own = replace(own, kernel_run=replace(own.kernel_run, input_products=traced.kernel_run.input_products))
    return replace(main, own=own, replay=counted(main.replay), standard=counted(main.standard))


def _unoptimised(runner: SubmissionRunner, main: RunsAtSize) -> KernelRun | None:
    """Runs the kernel with the optimiser off, and returns that run if it misuses a local variable.

    The optimiser may give an unset variable any value, and then leaves no trace of it.
    """
    test_input, own, options = runner.probe(main.shape), main.own_kernel, RunOptions(debug=True, pictures=True)
    run: ProgramRun | KernelRun | SkipReason | None = None
    if own and not own.fault and not own.product.unwritten:
        run = runner.run_program(test_input, options)
    elif main.standard and not main.standard.fault:
        run = standard_run(runner, test_input, main, options)
    run = run.kernel_run if isinstance(run, ProgramRun) else run
    return run if isinstance(run, KernelRun) and run.local_hazards else None


def _main_run(runner: SubmissionRunner, test_inputs: Sequence[TestInput], demos: Sequence[DemoRun]) -> MainRun | None:
    """Runs the student's `main` on the first public input of the assignment's size that their function got right."""
    for test_input, demo in zip(test_inputs, demos, strict=True):
        if demo.runs.own and demo.runs.own.delivered and not demo.hidden and test_input.shape == runner.shape:
            host, kernels = runner.builds.host(runner.shape), runner.builds.device(runner.shape)
            return run_main_with_files(host, kernels, test_input, runner.expected(test_input))
    return None
