"""The evidence that a report shows beside the points. None of it comes from a hidden input."""

from itertools import groupby

from grader.checks import kernel
from grader.checks.threads import outcome
from grader.cuda.runtime.trace import Call
from grader.experiments.evidence import CodeEvidence, KernelRun
from grader.records import Shape
from grader.result import Pictures, SweepRow, TimelineEntry
from grader.wording import sentence

MAX_TIMELINE_ENTRIES = 100


def shown_trial(evidence: CodeEvidence) -> KernelRun | None:
    """The student's own launch, if it ran to its end."""
    own = evidence.main.own.trial if evidence.main.own else None
    trial = own if own and not own.fault and own.work.input_loads else evidence.main.standard
    return trial if trial and not trial.fault and trial.work.counts.traffic else None


def pictures(evidence: CodeEvidence, shows_counts: bool) -> Pictures | None:
    trial = shown_trial(evidence)
    if trial is None:
        return None
    is_own = trial is not evidence.main.standard
    if trial.right and (failed := _first_wrong_elsewhere(evidence)):
        trial, is_own = failed, True
    rows, _, cols = trial.shape
    work = trial.work
    return Pictures(
        shape=trial.shape,
        cells=trial.product.cells or ("." * cols,) * rows,
        writers=work.writer_of,
        loads_m=work.loads_m if shows_counts else (),
        loads_n=work.loads_n if shows_counts else (),
        grid=trial.geometry.grid,
        block=trial.geometry.block,
        own_launch=is_own,
    )


def timeline(evidence: CodeEvidence) -> tuple[TimelineEntry, ...]:
    run = evidence.main.own or evidence.main.stand_in
    addresses = run.trace.host_addresses if run else {}
    entries = groupby(
        run.trace.calls if run else (),
        key=lambda call: (call.name, call.kind, _summary(call, addresses), call.place, call.error),
    )
    return tuple(TimelineEntry(*fields, repeats=len(list(calls))) for fields, calls in entries)[:MAX_TIMELINE_ENTRIES]


def sweep(evidence: CodeEvidence, failed_sizes: list[Shape]) -> tuple[SweepRow, ...]:
    def words(trial: KernelRun | None, errors: bool) -> str:
        return outcome(kernel.with_unset_variables(trial, evidence) if trial else None, errors)

    return tuple(
        SweepRow(
            study.shape,
            own=words(kernel.under_own_launch(study), bool(study.errors)) if study.own or study.errors else "",
            standard=words(study.standard, bool(study.errors)) if study.standard or study.errors else "",
            passed=study.shape not in failed_sizes,
        )
        for study in evidence.sweep
    )


def _first_wrong_elsewhere(evidence: CodeEvidence) -> KernelRun | None:
    """Where the assignment's size is right, a picture of a public input that is wrong teaches more."""
    looks = [demo.closer_look for demo in evidence.demos if demo.closer_look and not demo.hidden]
    looks += [study for study in evidence.sweep if not (study.standard and study.standard.right)]
    return next(
        (look.own.trial for look in looks if look.own and look.own.trial and look.own.trial.product.cells), None
    )


def _summary(call: Call, host_addresses: dict[str, int]) -> str:
    ends = (call.copy.to, call.copy.source) if call.copy else ()
    matrix = next((name for name, address in host_addresses.items() if address in ends), "")
    return sentence("host.summary", call=call, matrix=matrix)
