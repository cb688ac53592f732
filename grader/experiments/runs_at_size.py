"""Makes the runs on one input that tell the host code's faults from the kernel's."""

from msgspec.structs import replace

from grader.experiments.entries import SubmissionRunner
from grader.experiments.evidence import Geometry, KernelRun, ProgramRun, RunsAtSize, SkipReason
from grader.experiments.launching.geometry import is_valid
from grader.experiments.options import PLAIN, PRINTING, RunOptions
from grader.rubric.inputs import TestInput


def make_all_runs(runner: SubmissionRunner, test_input: TestInput, main: RunsAtSize | None) -> RunsAtSize:
    """Makes the own and standard runs, and the replay and the stub run if they are needed.

    `main` holds the runs at the assignment's size. It is None while those are being made, and pictures are then kept.
    """
    options = RunOptions(pictures=main is None)
    runs = add_replay(runner, test_input, add_own_run(runner, test_input, no_runs(test_input), options), options)
    runs = add_standard_run(runner, test_input, runs, main or runs, options)
    return runs if runs.own and runs.own.delivered else replace(runs, stub=runner.run_with_stub(test_input))


def no_runs(test_input: TestInput, reason: SkipReason = "not-needed") -> RunsAtSize:
    """Returns a record with no runs in it, for `add_own_run` and `add_standard_run` to fill."""
    return RunsAtSize(test_input.shape, own_skipped=reason, standard_skipped=reason)


def add_own_run(
    runner: SubmissionRunner, test_input: TestInput, runs: RunsAtSize, options: RunOptions = PLAIN
) -> RunsAtSize:
    """Runs the student's host code and kernel."""
    own = runner.run_program(test_input, options)
    runs = replace(runs, errors=runner.builds.errors(test_input.shape))
    return replace(runs, own_skipped=own) if isinstance(own, str) else replace(runs, own=own, own_skipped=None)


def add_replay(
    runner: SubmissionRunner, test_input: TestInput, runs: RunsAtSize, options: RunOptions = PLAIN
) -> RunsAtSize:
    """Repeats the student's one launch on our memory, in case its flaw came from the host's copies."""
    own, run = runs.own, runs.own_kernel
    if own is None or run is None or run.endless or (run.flawless and own.computed_on != "host"):
        return runs
    if len({call.launch for call in own.trace.launches}) != 1:
        return runs
    p_was_set = not any(hazard.kind == "uninitialized-read" and hazard.variable == "P" for hazard in run.hazards)
    replay = relaunch(runner, test_input, run.kernel, run.geometry, replace(options, zero_p=p_was_set))
    return replace(runs, replay=replay)


def add_standard_run(
    runner: SubmissionRunner, test_input: TestInput, runs: RunsAtSize, main: RunsAtSize, options: RunOptions = PLAIN
) -> RunsAtSize:
    """Runs the student's kernel under our launch."""
    standard = standard_run(runner, test_input, main, options)
    runs = replace(runs, errors=runner.builds.errors(test_input.shape))
    if isinstance(standard, str):
        return replace(runs, standard_skipped=standard)
    return replace(runs, standard=standard, standard_skipped=None)


def standard_run(
    runner: SubmissionRunner, test_input: TestInput, main: RunsAtSize, options: RunOptions = PLAIN
) -> KernelRun | SkipReason:
    """Launches the kernel on our usual grid. If that does not suit it, a grid of another form is taken if it works."""
    known = main.own_kernel or main.standard
    binding = runner.binding(test_input.shape, main.own_kernel.kernel if main.own_kernel else None, options)
    if isinstance(binding, str):
        return binding
    if main.own and main.own.computed_on == "host" and known and known.kernel != binding.kernel.name:
        known = main.standard  # a kernel that only moves the product says nothing of this one's block
    geometries = runner.standard_geometries(test_input.shape, known.geometry if known else None)
    if not geometries or not is_valid(geometries[0]):
        return "no-grid"
    runs = (runner.launch(test_input, binding, geometry, options) for geometry in filter(is_valid, geometries))
    usual = next(runs)
    if usual.right or usual.endless or (known and not usual.product.unwritten):
        return usual
    return next((other for other in runs if other.right), usual)


def printing_run(runner: SubmissionRunner, test_input: TestInput, runs: RunsAtSize) -> ProgramRun | KernelRun | None:
    """Repeats the own run, or else the standard one, with the kernels' printf. Returns None if they have none.

    Every other run is built without it, so that printing changes no count, no estimate and no limit.
    """
    builds, shape, own = runner.builds, test_input.shape, runs.own_kernel
    if not (own or runs.standard) or builds.device(shape, PRINTING).ptx == builds.device(shape).ptx:
        return None
    run = runner.run_program(test_input, PRINTING) if own else standard_run(runner, test_input, runs, PRINTING)
    return None if isinstance(run, str) else run


def relaunch(
    runner: SubmissionRunner, test_input: TestInput, kernel: str, geometry: Geometry, options: RunOptions
) -> KernelRun | None:
    """Launches a kernel that has run before on this grid, with our memory. Returns None if we cannot."""
    binding = runner.binding(test_input.shape, kernel)
    if isinstance(binding, str) or not is_valid(geometry):
        return None
    return runner.launch(test_input, binding, geometry, options)
