"""Decides what to build and run. A run is skipped only where it could not change a point under any weights."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack

from msgspec.structs import replace

from grader.build.artefacts import Diagnostic
from grader.devices.interface import Hazard, Launch
from grader.experiments.bench import Bench, sized
from grader.experiments.direct import covering_grid
from grader.experiments.edits import edits_outside
from grader.experiments.evidence import CodeEvidence, Demo, Geometry, Study, Trial
from grader.experiments.hardware import confirmed_on_gpu, timings
from grader.experiments.output_file import run_main
from grader.experiments.stand_in import run_with_stand_in
from grader.records import DeviceKind, Shape
from grader.rubric.inputs import Problem, demo_problems, probe
from grader.rubric.schema import Code, shape_of
from grader.runtime import launch_refusal


def run_experiments(sources: Mapping[str, str], code: Code, device: DeviceKind) -> CodeEvidence:
    with ExitStack() as cleanup:
        bench = Bench(sources, code, cleanup)
        main = _full_study(bench, probe(bench.shape), None)
        problems = demo_problems(code)
        demos = [_demo(bench, problem, main) for problem in problems]
        if device == "gpu":
            demos = [confirmed_on_gpu(bench, *pair) for pair in zip(demos, problems, strict=True)]
        passed = [p for p, demo in zip(problems, demos, strict=True) if demo.run.own and demo.run.own.delivered]
        written = next((p for p in passed if code.checks_output_file and not p.hidden and p.shape == bench.shape), None)
        at_size = sized(sources, code, bench.shape[0])
        resized = [name for name, text in (at_size or sources).items() if text != sources[name]]
        starter = sized(code.starter, code, bench.shape[0]) or code.starter
        return CodeEvidence(
            host_diagnostics=bench.host(bench.shape).diagnostics,
            device_diagnostics=bench.device_side(bench.shape).diagnostics,
            kernels={kernel.name: kernel.place for kernel in bench.device_side(bench.shape).kernels},
            main=main,
            demos=tuple(demos),
            sweep=tuple(_sweep(bench, main)),
            unset_variables=_unset_variables(bench, main),
            main_run=run_main(bench.program(bench.shape), written, bench.expected(written)) if written else None,
            size_was_varied=at_size is not None,
            other_header_size=any(sources[name] != code.starter.get(name) for name in resized),
            timings=tuple(timings(bench, main, demos, device)),
            edits=tuple(edits_outside(at_size or sources, starter, code.editable)),
        )


def _full_study(bench: Bench, problem: Problem, main: Study | None) -> Study:
    """Tells the host's faults from the kernel's. `main` is None while it is itself being made."""
    study = _own_study(bench, problem, with_pictures=main is None)
    standard = _standard(bench, problem, main or study, with_pictures=main is None)
    program = bench.program(problem.shape)
    needs_stand_in = program.host.library and not (study.own and study.own.delivered)
    return replace(study, standard=standard, stand_in=run_with_stand_in(program, problem) if needs_stand_in else None)


def _own_study(bench: Bench, problem: Problem, with_pictures: bool = False) -> Study:
    own = bench.own(problem, with_pictures=with_pictures)
    replay = None
    if own and (trial := own.trial) and (not trial.flawless or own.computed_on == "host") and not trial.endless:
        is_single = len({call.launch for call in own.trace.launches}) == 1
        p_was_set = not any(h.kind == "uninitialized-read" and h.variable == "P" for h in trial.hazards)
        if is_single:
            replay = bench.direct(problem, trial.kernel, trial.geometry, zero_p=p_was_set, with_pictures=with_pictures)
    diagnostics = bench.host(problem.shape).diagnostics + bench.device_side(problem.shape).diagnostics
    return Study(problem.shape, own=own, replay=replay, errors=_errors(diagnostics))


def _standard(
    bench: Bench, problem: Problem, main: Study, debug: bool = False, with_pictures: bool = False
) -> Trial | None:
    own = main.own.trial if main.own else None
    geometry = bench.standard_geometry(problem.shape, own.geometry if own else None)
    kernel = own.kernel if own else bench.code.kernel
    return bench.direct(problem, kernel, geometry, debug=debug, with_pictures=with_pictures)


def _demo(bench: Bench, problem: Problem, main: Study) -> Demo:
    if _hangs(main) and problem.shape == main.shape:
        return Demo(problem.name, problem.hidden, Study(problem.shape))
    if bench.code.entry == "kernel":
        run = Study(problem.shape, standard=_standard(bench, problem, main))
        return Demo(problem.name, problem.hidden, run)
    run = Study(problem.shape, own=bench.own(problem))
    needs_a_look = problem.shape != main.shape and not (run.own and run.own.flawless)
    return Demo(
        problem.name, problem.hidden, run, _full_study(bench, probe(problem.shape), main) if needs_a_look else None
    )


def _sweep(bench: Bench, main: Study) -> Iterator[Study]:
    shapes = [shape_of(size) for size in bench.code.other_sizes]
    standard = {shape: _standard(bench, probe(shape), main) for shape in shapes if _may_earn_points(main.standard)}
    own_shapes = _shapes_for_own_launch(bench, main, shapes, standard)
    for shape in shapes:
        if shape in own_shapes:
            study = replace(_own_study(bench, probe(shape)), standard=standard.get(shape))
            yield replace(study, replay=_with_the_launch_resized(bench, study, main) or study.replay)
        elif shape in standard:
            yield Study(shape, standard=standard[shape], errors=_errors(bench.device_side(shape).diagnostics))


def _with_the_launch_resized(bench: Bench, study: Study, main: Study) -> Trial | None:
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


def _shapes_for_own_launch(
    bench: Bench, main: Study, shapes: list[Shape], standard: dict[Shape, Trial | None]
) -> list[Shape]:
    if not main.own or not (_may_earn_points(main.own.trial) or _may_earn_points(main.replay)):
        return []
    is_perfect = all(trial and trial.flawless for trial in (main.standard, *standard.values()))
    if bench.code.size_macro and is_perfect:
        # Each size costs a host build and none can add a point. One is enough to warn of a literal size in the launch.
        return (
            [next((shape for shape in shapes if shape > main.shape), shapes[-1])]
            if shapes and main.own.delivered
            else []
        )
    return shapes


def _unset_variables(bench: Bench, main: Study) -> tuple[Hazard, ...]:
    """The optimiser may give an unset variable any value, and then leaves no trace of it. With -G it folds nothing."""
    problem, trial = probe(main.shape), None
    if main.own and main.own.trial and not main.own.trial.fault and main.own.trial.product.unwritten == 0:
        own = bench.own(problem, debug=True)
        trial = own.trial if own else None
    elif main.standard and not main.standard.fault:
        trial = _standard(bench, problem, main, debug=True)
    return tuple(
        hazard
        for hazard in (trial.hazards if trial else ())
        if hazard.kind in ("uninitialized-read", "out-of-bounds") and hazard.space in ("register", "local")
    )


def _may_earn_points(trial: Trial | None) -> bool:
    return trial is not None and trial.work.arithmetic and not trial.endless


def _hangs(study: Study) -> bool:
    if study.own:
        return study.own.trace.ending.kind in ("timed-out", "flooded")
    return study.standard is not None and study.standard.endless


def _errors(diagnostics: tuple[Diagnostic, ...]) -> tuple[Diagnostic, ...]:
    return tuple(diagnostic for diagnostic in diagnostics if diagnostic.kind != "warning")
