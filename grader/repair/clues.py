"""What the evidence says about where a fault lies. Only public inputs are read, so no hidden one can leak."""

from collections.abc import Iterator
from math import prod
from typing import Literal

from msgspec import Struct

from grader.checks.criteria.cuda_calls import assess_host_code
from grader.checks.findings.real_sizes import fault_at_real_size
from grader.checks.kernel_runs import rank
from grader.experiments.evidence import CodeEvidence, RealSizeRun, RunsAtSize
from grader.records import Place, Shape
from grader.rubric.schema import Code

# "geometry" is the grid and block, and "host" the rest of the host code.
Suspect = Literal["kernel", "geometry", "host", "unknown"]
_MULTIPLE_OF_ANY_TILE = 32


class Clues(Struct, frozen=True):
    """The symptoms of a faulty program."""

    shapes: tuple[Shape, ...]  # all the public ones, with the assignment's own first
    failing: tuple[Shape, ...]  # if there are none, the product is right and safe but a CUDA call fails
    suspect: Suspect
    symptoms: frozenset[str]  # kinds of hazard and fault, why a launch was refused, and patterns of a wrong product
    places: frozenset[Place]  # where hazards, faults and the host code's mistakes showed
    threads_per_cell: float  # of P, as launched at the assignment's size
    real_size: RealSizeRun | None = None  # set if only a real size or a later call fails
    usual_steps: int = 0  # as in `CodeEvidence`

    @property
    def fails_at_usual_size(self) -> bool:
        """Whether it fails at the assignment's own size."""
        return self.shapes[0] in self.failing


def is_round(shape: Shape) -> bool:
    """Says whether every side is a multiple of any usual tile."""
    return all(side % _MULTIPLE_OF_ANY_TILE == 0 for side in shape)


def read_clues(evidence: CodeEvidence, code: Code) -> Clues | None:
    """Returns the symptoms in the evidence, or None if the code is right and safe and no call of it fails."""
    main = evidence.main
    public = [main, *(demo.closer_look or demo.runs for demo in evidence.demos if not demo.hidden), *evidence.sweep]
    if evidence.own_launch and evidence.own_launch.has_one_size:  # no small edit can give it the other two
        public = [runs for runs in public if len(set(runs.shape)) == 1] or [main]
    failing = [runs for runs in public if _has_flaw(runs, evidence, code)]
    shapes = tuple(dict.fromkeys(runs.shape for runs in public))
    if not failing and (real := evidence.real_size_fault):
        return _clues_at_real_size(real, shapes, evidence)
    if not failing and not (main.own and any(call.error for call in main.own.trace.calls)):
        return None
    # A fault at the assignment's size is best seen there. What goes wrong at the edges only follows from it.
    telling = [main] if not failing or failing[0] is main else failing
    geometry = main.as_submitted.geometry if main.as_submitted else None
    return Clues(
        threads_per_cell=prod(geometry.grid + geometry.block) / (main.shape[0] * main.shape[2]) if geometry else 1,
        shapes=shapes,
        failing=tuple(dict.fromkeys(runs.shape for runs in failing)),
        suspect=_suspect(telling, evidence) if failing else "host",
        symptoms=frozenset(symptom for runs in telling for symptom in _symptoms(runs, evidence)),
        places=frozenset(place for runs in telling for place in _places(runs, evidence) if place),
    )


def _clues_at_real_size(run: RealSizeRun, shapes: tuple[Shape, ...], evidence: CodeEvidence) -> Clues:
    fault, seen = fault_at_real_size(run, evidence), run.kernel_run
    by_item: dict[str, Suspect] = {"sizes": "unknown" if run.after else "kernel", "launch": "geometry"}
    symptoms = {"real-size", seen.product.pattern, *(each.kind for each in seen.hazards)} if seen else {"real-size"}
    symptoms |= {"later-call"} if run.after else set()
    places = frozenset(Place(found.file, found.line) for found in fault.causes if found.file and found.line)
    return Clues(
        shapes, (run.shape,), by_item.get(fault.item, "host"), frozenset(symptoms), places, 1, run, evidence.usual_steps
    )


def _has_flaw(runs: RunsAtSize, evidence: CodeEvidence, code: Code) -> bool:
    if evidence.unset_variables or runs.errors:
        return True
    # Where the size is compiled in, a launch that does not follow it costs nothing at the other sizes.
    if runs.own and not (code.size_macro and runs.shape != evidence.main.shape):
        return not runs.own.flawless
    launches = [run for run in (runs.own_kernel, runs.replay, runs.standard) if run]
    return bool(launches) and not any(run.flawless for run in launches)


def _suspect(failing: list[RunsAtSize], evidence: CodeEvidence) -> Suspect:
    """A kernel that is flawless under some launch of ours is no suspect."""
    tested = [runs for runs in failing if runs.standard or runs.replay]
    best = [max(runs.standard, runs.replay, key=rank) for runs in tested]
    if evidence.unset_variables or not all(run and run.flawless for run in best):
        return "kernel"
    if any(runs.replay and not runs.replay.flawless for runs in tested):
        return "geometry"
    return "host" if any(runs.replay for runs in tested) else "unknown"


def _symptoms(runs: RunsAtSize, evidence: CodeEvidence) -> Iterator[str]:
    if evidence.unset_variables:
        yield "unset-variable"
    if run := runs.as_submitted:
        yield run.product.pattern
        yield from ("unset-variable" if each.space == "register" else each.kind for each in run.hazards)
        yield from [run.fault.kind] if run.fault else []
    if runs.own:
        yield from (call.cause for call in runs.own.trace.calls if call.kind == "launch" and call.error)


def _places(runs: RunsAtSize, evidence: CodeEvidence) -> Iterator[Place | None]:
    yield from (hazard.place for hazard in evidence.unset_variables)
    if run := runs.as_submitted:
        yield from (hazard.place for hazard in run.hazards)
        yield run.fault.place if run.fault else None
    if runs.own:
        host_code = assess_host_code(runs, evidence)
        for found in (*host_code.causes(), *host_code.remarks):
            if found.file and found.line and found.code != "leak":
                yield from (Place(found.file, found.line), *found.related)
