"""The size sweep."""

from math import prod

from msgspec.structs import replace

from grader.cuda.devices.interface import Launch
from grader.cuda.runtime import launch_refusal
from grader.experiments.bench import SubmissionRunner
from grader.experiments.direct import covering_grid
from grader.experiments.evidence import Geometry, KernelRun, RunsAtSize
from grader.experiments.studies import errors_in, own_study, standard_trial
from grader.rubric.inputs import probe
from grader.rubric.schema import shape_of


def sweep(bench: SubmissionRunner, main: RunsAtSize) -> tuple[RunsAtSize, ...]:
    shapes = [shape_of(size) for size in bench.code.other_sizes]
    studies = {
        shape: RunsAtSize(
            shape,
            standard=standard_trial(bench, probe(shape), main),
            errors=errors_in(bench.device_side(shape).diagnostics),
        )
        for shape in shapes
        if _may_earn_points(main.standard)
    }
    if main.own and (_may_earn_points(main.own.trial) or _may_earn_points(main.replay)):
        # A larger size goes first, since a launch with the size written into it shows there.
        for shape in sorted(shapes, key=lambda shape: (shape < main.shape, shape)):
            if bench.code.size_macro and _standard_stands_for_own(main, list(studies.values())):
                break
            study = own_study(bench, probe(shape))
            studies[shape] = replace(
                study,
                standard=studies[shape].standard if shape in studies else None,
                replay=_with_the_launch_resized(bench, study, main) or study.replay,
            )
    return tuple(studies[shape] for shape in shapes if shape in studies)


def _standard_stands_for_own(main: RunsAtSize, others: list[RunsAtSize]) -> bool:
    """Where the size is compiled in, each size costs a host build. We stop when another would show nothing new."""
    tried = [study for study in others if study.own]
    if all(study.standard and study.standard.flawless for study in (main, *others)):
        # No point is left to gain, and one build is enough to warn of a size in the launch.
        return bool(tried) or not (main.own and main.own.flawless)
    is_standard = all(map(_is_launched_as_standard, (main, *tried)))
    return is_standard and (bool(tried) or not (main.standard and main.standard.flawless))


def _is_launched_as_standard(study: RunsAtSize) -> bool:
    """The same grid and block, and no better an outcome."""
    own, standard = study.own.trial if study.own else None, study.standard
    if not own or not standard or own.geometry != standard.geometry:
        return False
    return standard.flawless or not (own.flawless or (study.replay and study.replay.flawless))


def _with_the_launch_resized(bench: SubmissionRunner, study: RunsAtSize, main: RunsAtSize) -> KernelRun | None:
    """A launch that never changes has the size written into it. That is no fault of the kernel."""
    usual, here = (one.own.trial if one.own else None for one in (main, study))
    if not bench.code.size_macro or not usual or not here or here.flawless or here.geometry != usual.geometry:
        return None
    old, new = main.shape[0], study.shape[0]
    sides = {old: new, old * old: new * new}
    grid, block = ((sides.get(x, x), sides.get(y, y), z) for x, y, z in (usual.geometry.grid, usual.geometry.block))
    shared_bytes = -(-usual.geometry.shared_bytes * new * new // (old * old))
    resized = Geometry(grid, block, shared_bytes)
    covering = replace(usual.geometry, grid=covering_grid(new, new, usual.geometry.block))
    trials = (
        bench.direct(probe(study.shape), usual.kernel, geometry, zero_p=usual.safe)
        for geometry in (resized, covering)
        if not launch_refusal(Launch("", geometry.grid, geometry.block, geometry.shared_bytes))
    )
    return next((trial for trial in trials if trial and trial.flawless), None)


def _may_earn_points(trial: KernelRun | None) -> bool:
    """One thread that does every multiplication earns none, and is by far the slowest kernel to run."""
    if trial is None or trial.work.counts.busiest_multiplies >= prod(trial.shape):
        return False
    return trial.work.arithmetic and not trial.endless
