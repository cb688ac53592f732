"""The runs on one input that tell the host's faults from the kernel's."""

from msgspec.structs import replace

from grader.cuda.compiler.artefacts import Diagnostic
from grader.experiments.bench import SubmissionRunner
from grader.experiments.direct import other_coverings
from grader.experiments.evidence import KernelRun, RunsAtSize
from grader.experiments.stand_in import run_with_stand_in
from grader.rubric.inputs import TestInput


def full_study(bench: SubmissionRunner, problem: TestInput, main: RunsAtSize | None) -> RunsAtSize:
    """`main` is None while it is itself being made."""
    study = own_study(bench, problem, with_pictures=main is None)
    standard = standard_trial(bench, problem, main or study, with_pictures=main is None)
    program = bench.program(problem.shape)
    needs_stand_in = program.host.library and not (study.own and study.own.delivered)
    return replace(study, standard=standard, stand_in=run_with_stand_in(program, problem) if needs_stand_in else None)


def own_study(bench: SubmissionRunner, problem: TestInput, with_pictures: bool = False) -> RunsAtSize:
    own = bench.own(problem, with_pictures=with_pictures)
    replay = None
    if own and (trial := own.trial) and (not trial.flawless or own.computed_on == "host") and not trial.endless:
        is_single = len({call.launch for call in own.trace.launches}) == 1
        p_was_set = not any(h.kind == "uninitialized-read" and h.variable == "P" for h in trial.hazards)
        if is_single:
            replay = bench.direct(problem, trial.kernel, trial.geometry, zero_p=p_was_set, with_pictures=with_pictures)
    diagnostics = bench.host(problem.shape).diagnostics + bench.device_side(problem.shape).diagnostics
    return RunsAtSize(problem.shape, own=own, replay=replay, errors=errors_in(diagnostics))


def standard_trial(
    bench: SubmissionRunner, problem: TestInput, main: RunsAtSize, debug: bool = False, with_pictures: bool = False
) -> KernelRun | None:
    own = main.own.trial if main.own else None
    known = own or main.standard
    usual = bench.standard_geometry(problem.shape, known.geometry if known else None)
    kernel = own.kernel if own else bench.code.kernel
    trial = bench.direct(problem, kernel, usual, debug=debug, with_pictures=with_pictures)
    is_open = bench.code.standard_launch == "own-block" and not bench.code.launch
    if not is_open or not trial or trial.right or trial.endless or (known and not trial.product.unwritten):
        return trial
    others = (
        bench.direct(problem, kernel, geometry, debug=debug, with_pictures=with_pictures)
        for geometry in other_coverings(problem.shape, usual, any_block=known is None)
    )
    return next((other for other in others if other and other.right), trial)


def errors_in(diagnostics: tuple[Diagnostic, ...]) -> tuple[Diagnostic, ...]:
    return tuple(diagnostic for diagnostic in diagnostics if diagnostic.kind != "warning")
