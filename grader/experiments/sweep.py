"""The size sweep: runs the kernel at the rubric's other sizes, to test its use of thread indices."""

from collections.abc import Collection

from msgspec.structs import replace

from grader.experiments.builds import larger_first
from grader.experiments.entries import SubmissionRunner
from grader.experiments.evidence import Geometry, KernelRun, RunsAtSize
from grader.experiments.launching.geometry import covering_grid
from grader.experiments.options import RunOptions
from grader.experiments.runs_at_size import add_own_run, add_replay, add_standard_run, no_runs, relaunch
from grader.rubric.inputs import TestInput
from grader.rubric.schema import shape_of


def sweep(runner: SubmissionRunner, main: RunsAtSize) -> tuple[RunsAtSize, ...]:
    """Returns the runs at each of the other sizes, under the standard launch and under the student's own."""
    inputs = {shape: runner.probe(shape) for shape in map(shape_of, runner.code.other_sizes)}
    runs = {shape: no_runs(test_input, "cannot-earn-points") for shape, test_input in inputs.items()}
    if main.own_skipped:
        runs = {shape: replace(each, own_skipped=main.own_skipped) for shape, each in runs.items()}
    has_own = _is_worth_sweeping(main.own_kernel) or _is_worth_sweeping(main.replay)
    if has_own and not runner.code.size_macro:
        runs = {shape: _with_own_runs(runner, inputs[shape], each) for shape, each in runs.items()}
        if all(each.is_flawless_as_submitted for each in (main, *runs.values())):  # our launch could earn no more
            return tuple(replace(each, standard_skipped="not-needed") for each in runs.values())
    if _is_worth_sweeping(main.standard):
        runner.builds.expect(runs)
        runs = {shape: add_standard_run(runner, inputs[shape], runs[shape], main) for shape in runs}
    for shape in larger_first(runs, main.shape) if has_own and runner.code.size_macro else ():
        if _own_runs_can_stop(main, runs.values()):
            runs[shape] = replace(runs[shape], own_skipped="not-needed")
            continue
        runs[shape] = add_replay(runner, inputs[shape], add_own_run(runner, inputs[shape], runs[shape]))
        if resized := _with_launch_resized(runner, runs[shape], main):
            runs[shape] = replace(runs[shape], replay=resized)
    return tuple(runs.values())


def _with_own_runs(runner: SubmissionRunner, test_input: TestInput, runs: RunsAtSize) -> RunsAtSize:
    """Runs the student's host code and, if that does not deliver, the runs that say why."""
    runs = add_replay(runner, test_input, add_own_run(runner, test_input, runs))
    is_unexplained = runs.own and not runs.own.delivered and not runs.own.trace.ending.interrupted
    return replace(runs, stub=runner.run_with_stub(test_input)) if is_unexplained else runs


def _is_worth_sweeping(run: KernelRun | None) -> bool:
    return run is not None and run.is_parallel_attempt


def _own_runs_can_stop(main: RunsAtSize, sweep: Collection[RunsAtSize]) -> bool:
    """Returns whether another size would show nothing new about the student's own launch.

    Where the size is compiled in, each own run costs a build of the host code, so they are worth saving.
    """
    tried = [runs for runs in sweep if runs.own]
    standard_is_flawless_here = bool(main.standard and main.standard.flawless)
    if standard_is_flawless_here and all(runs.standard and runs.standard.flawless for runs in sweep):
        # The standard launch already earns every point. One more size is enough to warn of a size in the launch,
        # and a program that is faulty at the assignment's size needs no such warning.
        return bool(tried) or not (main.own and main.own.flawless)
    if not all(map(_is_launched_as_standard, (main, *tried))):
        return False  # the student's launch differs from ours, and may earn more at the next size
    # It has been the standard launch so far. For a kernel that works here, one more size confirms that.
    return bool(tried) or not standard_is_flawless_here


def _is_launched_as_standard(runs: RunsAtSize) -> bool:
    """Returns whether the student's launch has the standard grid and block, and no better an outcome."""
    own, standard = runs.own_kernel, runs.standard
    if not own or not standard or own.geometry != standard.geometry:
        return False
    return standard.flawless or not (own.flawless or (runs.replay and runs.replay.flawless))


def _with_launch_resized(runner: SubmissionRunner, runs: RunsAtSize, main: RunsAtSize) -> KernelRun | None:
    """Tries a launch that has the size written into it with the new size put in, since that is no fault of the kernel.

    Returns the run if the kernel is then flawless.
    """
    usual, here = main.own_kernel, runs.own_kernel
    if not usual or not here or here.flawless or here.geometry != usual.geometry:
        return None
    old, new = main.shape[0], runs.shape[0]
    sides = {old: new, old * old: new * new}
    grid, block = ((sides.get(x, x), sides.get(y, y), z) for x, y, z in (usual.geometry.grid, usual.geometry.block))
    resized = Geometry(grid, block, shared_bytes=-(-usual.geometry.shared_bytes * new * new // (old * old)))
    covering = replace(usual.geometry, grid=covering_grid(new, new, usual.geometry.block))
    tries = (
        relaunch(runner, runner.probe(runs.shape), usual.kernel, geometry, RunOptions(zero_p=usual.safe))
        for geometry in (resized, covering)
    )
    return next((run for run in tries if run and run.flawless), None)
