"""Decides what to build and run. It knows no weights, so a change of them needs no new run."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from functools import cache

from grader.cuda.compiler import warm_up
from grader.cuda.devices.gpu import warm_up_gpu
from grader.cuda.devices.interface import Hazard
from grader.experiments.bench import SubmissionRunner, sized
from grader.experiments.edits import edits_outside
from grader.experiments.evidence import CodeEvidence, Demo, RunsAtSize
from grader.experiments.hardware import confirmed_on_gpu, timings
from grader.experiments.output_file import run_main
from grader.experiments.studies import full_study, standard_trial
from grader.experiments.sweep import sweep
from grader.records import DeviceKind, Shape
from grader.rubric.inputs import TestInput, demo_problems, probe
from grader.rubric.schema import Code


def run_experiments(sources: Mapping[str, str], code: Code, device: DeviceKind) -> CodeEvidence:
    warm_up()
    if device == "gpu":
        warm_up_gpu()
    with ExitStack() as cleanup:
        bench = SubmissionRunner(sources, code, cleanup)
        main = full_study(bench, probe(bench.shape), None)
        problems = demo_problems(code)
        look_at = cache(lambda shape: full_study(bench, probe(shape), main))
        demos = [_demo(bench, problem, main, look_at) for problem in problems]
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
            sweep=sweep(bench, main),
            unset_variables=_unset_variables(bench, main),
            main_run=run_main(bench.program(bench.shape), written, bench.expected(written)) if written else None,
            size_was_varied=at_size is not None,
            other_header_size=any(sources[name] != code.starter.get(name) for name in resized),
            timings=tuple(timings(bench, main, demos, device)),
            edits=tuple(edits_outside(at_size or sources, starter, code.editable)),
        )


def _demo(
    bench: SubmissionRunner, problem: TestInput, main: RunsAtSize, look_at: Callable[[Shape], RunsAtSize]
) -> Demo:
    if _hangs(main) and problem.shape == main.shape:
        return Demo(problem.name, problem.hidden, RunsAtSize(problem.shape))
    if bench.code.entry == "kernel":
        run = RunsAtSize(problem.shape, standard=standard_trial(bench, problem, main))
        return Demo(problem.name, problem.hidden, run)
    run = RunsAtSize(problem.shape, own=bench.own(problem))
    needs_a_look = problem.shape != main.shape and not (run.own and run.own.flawless)
    return Demo(problem.name, problem.hidden, run, look_at(problem.shape) if needs_a_look else None)


def _unset_variables(bench: SubmissionRunner, main: RunsAtSize) -> tuple[Hazard, ...]:
    """The optimiser may give an unset variable any value, and then leaves no trace of it. With -G it folds nothing."""
    problem, trial = probe(main.shape), None
    if main.own and main.own.trial and not main.own.trial.fault and main.own.trial.product.unwritten == 0:
        own = bench.own(problem, debug=True)
        trial = own.trial if own else None
    elif main.standard and not main.standard.fault:
        trial = standard_trial(bench, problem, main, debug=True)
    return tuple(
        hazard
        for hazard in (trial.hazards if trial else ())
        if hazard.kind in ("uninitialized-read", "out-of-bounds") and hazard.space in ("register", "local")
    )


def _hangs(study: RunsAtSize) -> bool:
    if study.own:
        return study.own.trace.ending.kind in ("timed-out", "flooded")
    return study.standard is not None and study.standard.endless
