"""Makes the runs on one input that tell the host code's faults from the kernel's."""

from msgspec.structs import replace

from grader.cuda.devices.interface import Launch
from grader.cuda.runtime import launch_refusal
from grader.experiments.entries import SubmissionRunner
from grader.experiments.evidence import Geometry, KernelRun, ProgramRun, RunsAtSize, SkipReason
from grader.rubric.inputs import TestInput


def make_all_runs(runner: SubmissionRunner, test_input: TestInput, main: RunsAtSize | None) -> RunsAtSize:
    """Makes the own and standard runs, and the replay and the stub run if they are needed.

    `main` holds the runs at the assignment's size. It is None while those are being made, and pictures are then kept.
    """
    runs = add_own_run(runner, test_input, no_runs(test_input), with_pictures=main is None)
    runs = add_standard_run(runner, test_input, runs, main or runs, with_pictures=main is None)
    return runs if runs.own and runs.own.delivered else replace(runs, stub=runner.run_with_stub(test_input))


def no_runs(test_input: TestInput, reason: SkipReason = "not-needed") -> RunsAtSize:
    """Returns a record with no runs in it, for `add_own_run` and `add_standard_run` to fill."""
    return RunsAtSize(test_input.shape, own_skipped=reason, standard_skipped=reason)


def add_own_run(
    runner: SubmissionRunner,
    test_input: TestInput,
    runs: RunsAtSize,
    *,
    with_replay: bool = True,
    with_pictures: bool = False,
) -> RunsAtSize:
    """Runs the student's host code and kernel. If the kernel shows a flaw, its launch is replayed on our memory."""
    own = runner.run_program(test_input, with_pictures=with_pictures)
    errors = runner.builds.errors(test_input.shape)
    if isinstance(own, str):
        return replace(runs, own_skipped=own, errors=errors)
    replay = _replay(runner, test_input, own, with_pictures) if with_replay else None
    return replace(runs, own=own, own_skipped=None, replay=replay, errors=errors)


def add_standard_run(
    runner: SubmissionRunner, test_input: TestInput, runs: RunsAtSize, main: RunsAtSize, *, with_pictures: bool = False
) -> RunsAtSize:
    """Runs the student's kernel under our launch."""
    standard = standard_run(runner, test_input, main, with_pictures=with_pictures)
    runs = replace(runs, errors=runner.builds.errors(test_input.shape))
    if isinstance(standard, str):
        return replace(runs, standard_skipped=standard)
    return replace(runs, standard=standard, standard_skipped=None)


def standard_run(
    runner: SubmissionRunner,
    test_input: TestInput,
    main: RunsAtSize,
    *,
    debug: bool = False,
    with_pictures: bool = False,
) -> KernelRun | SkipReason:
    """Launches the kernel on our usual grid. If that does not suit it, a grid of another form is taken if it works."""
    known = main.own_kernel or main.standard
    binding = runner.binding(test_input.shape, main.own_kernel.kernel if main.own_kernel else None, debug)
    if isinstance(binding, str):
        return binding
    geometries = runner.standard_geometries(test_input.shape, known.geometry if known else None)
    if not geometries or not is_valid(geometries[0]):
        return "no-grid"
    runs = (
        runner.launch(test_input, binding, geometry, debug=debug, with_pictures=with_pictures)
        for geometry in filter(is_valid, geometries)
    )
    usual = next(runs)
    if usual.right or usual.endless or (known and not usual.product.unwritten):
        return usual
    return next((other for other in runs if other.right), usual)


def relaunch(
    runner: SubmissionRunner,
    test_input: TestInput,
    kernel: str,
    geometry: Geometry,
    *,
    zero_p: bool,
    with_pictures: bool = False,
    trace: bool = False,
) -> KernelRun | None:
    """Launches a kernel that has run before on this grid, with our memory. Returns None if we cannot."""
    binding = runner.binding(test_input.shape, kernel)
    if isinstance(binding, str) or not is_valid(geometry):
        return None
    return runner.launch(test_input, binding, geometry, zero_p=zero_p, with_pictures=with_pictures, trace=trace)


def is_valid(geometry: Geometry) -> bool:
    """Returns whether a GPU accepts this grid and block."""
    return not launch_refusal(Launch("", geometry.grid, geometry.block, geometry.shared_bytes))


def _replay(runner: SubmissionRunner, test_input: TestInput, own: ProgramRun, with_pictures: bool) -> KernelRun | None:
    """Repeats the student's one launch on memory that we set up, in case the flaw came from the host's copies."""
    run = own.kernel_run
    if run is None or run.endless or (run.flawless and own.computed_on != "host"):
        return None
    if len({call.launch for call in own.trace.launches}) != 1:
        return None
    p_was_set = not any(hazard.kind == "uninitialized-read" and hazard.variable == "P" for hazard in run.hazards)
    return relaunch(runner, test_input, run.kernel, run.geometry, zero_p=p_was_set, with_pictures=with_pictures)
