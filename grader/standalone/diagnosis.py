"""Looks into a suspect launch: tries it at a small size, and names the line to change, just as `check` does."""

from collections.abc import Mapping
from contextlib import AbstractContextManager, ExitStack
from math import prod
from typing import Self

from msgspec.structs import replace

from grader.checks.assessment import Findings
from grader.checks.findings.phrases import size_words
from grader.cuda.compiler.artefacts import DeviceSide, HostSide
from grader.cuda.python.embedded import cuda_strings, unit_for
from grader.cuda.runtime.trace import Call, Ending, HostRun, RunMain
from grader.experiments.builds import ProgramBuilds
from grader.experiments.cpu_time import OutOfTime
from grader.experiments.entries.program import ProgramRunner
from grader.experiments.plan import gather_evidence
from grader.experiments.programs.choice import ReadKernel, sampled_orders
from grader.experiments.programs.main_run import Invocation, SeenLaunch, SeenMain, Watching
from grader.experiments.programs.sighting import Sighting
from grader.experiments.programs.terms import Terms
from grader.records import Shape
from grader.rubric.load import load_rubric
from grader.rubric.schema import Input
from grader.standalone.explaining import explain
from grader.standalone.products import Suspect
from grader.standalone.rehearsal import rehearsal_of
from grader.standalone.sources import SourceSet
from grader.wording import finding

_SMALL_TERMS = 2**20
_CPU_SECONDS = 40
_UNIT, _EMPTY_MAIN = "mmgrade-kernel.cu", "int main() {}\n"


def diagnose(suspect: Suspect, sources: SourceSet, ptx: str, job: RunMain) -> Findings:
    """Returns what is wrong with a launch, and where. It is empty unless the launch was plainly meant as a product."""
    orders, sample = sampled_orders(_as_seen(replace(suspect.call, report=None), suspect.sightings), ptx)
    sighting = orders[0]
    is_fetched = suspect.fetch and suspect.fetch.copy and suspect.fetch.copy.source == sighting.matrices["P"].value
    unwritten = suspect.unwritten if is_fetched else 0
    facts = {"kernel": sighting.kernel.name, "size": size_words(sighting.shape)}
    copied_at = suspect.fetch.place if suspect.fetch else None
    never_written = finding("run.never-written", "error", copied_at, cells=unwritten, **facts)
    if "P" not in sample.stored and not sample.unsafe_in and "partly-right" not in suspect.signs:
        return (never_written,) if unwritten == prod(sighting.shape[::2]) else ()
    is_wrong = _is_wrong(suspect, sample.terms)
    may_be_launch = ("partly-right" in suspect.signs and not suspect.is_shared) or unwritten
    may_be_type = "rounded" in suspect.signs and sample.terms == "complete"
    is_suspect = is_wrong or may_be_launch or may_be_type or sample.unsafe_in
    causes = _causes(suspect, sighting, sources, job) if is_suspect else ()
    if unwritten and (causes or sample.terms != "other"):
        return (never_written, *causes)
    cell = suspect.example[sighting.matrices["P"].value]
    return (
        (finding("run.no-product", "warning", suspect.call.place, cell=cell, **facts), *causes)
        if is_wrong or causes
        else ()
    )


def _is_wrong(suspect: Suspect, terms: Terms) -> bool:
    """Returns whether a launch is a wrong product. What it leaves out may be the work of another on the same P."""
    leaves_out = terms == "short" or (terms == "complete" and "edge-left-out" in suspect.signs)
    return terms == "mismatched" or (leaves_out and not suspect.is_shared)


def _causes(suspect: Suspect, sighting: Sighting, sources: SourceSet, job: RunMain) -> Findings:
    """Returns the errors that `check` would give at a like size, if they are cured by an edit or lie in the launch."""
    if sources.units[0].endswith(".py"):
        sources = _kernel_alone(sources, sighting)
    rubric = load_rubric("program")
    assert rubric.code
    code = replace(
        rubric.code,
        units=sources.units,
        include_paths=sources.include_paths,
        starter=sources.starter,
        kernel=sighting.kernel.name,
        square=len(set(sighting.shape)) == 1,
        large_sizes=(),
        cpu_seconds=_CPU_SECONDS,
    )
    try:
        with ExitStack() as cleanup:
            runner = _OneLaunchRunner(ProgramBuilds(sources.files, code, sources.defines, cleanup), suspect, job)
            if not runner.read or not runner.own_launch:
                return ()
            is_wrong, readings = _is_wrong(suspect, runner.read.sample.terms), runner.read.readings
            is_misfit = readings.is_confirmed and readings.own != readings.best
            is_faulty = is_wrong or is_misfit or runner.read.sample.unsafe_in or suspect.unwritten
            if not is_faulty and "rounded" not in suspect.signs:
                return ()
            repair, findings = explain(runner, rubric, gather_evidence(runner, "cpu", with_speed=False))
    except OutOfTime:
        return ()
    if not is_faulty and not (repair and any("precision" in each.kinds for each in repair.mistakes)):
        return ()  # it rounds on purpose
    errors = [found for found in findings if found.severity == "error"]
    if repair and repair.achieves in ("everything", "kernel", "calls"):
        places = {(each.place.file, each.place.line) for each in repair.mistakes}
        return tuple(found for found in errors if (found.file, found.line) in places)
    own, best = (reading.geometry_at(sighting.shape) for reading in (readings.own, readings.best))
    if (
        readings.is_confirmed
        and not errors
        and not suspect.is_shared
        and min(map(int.__sub__, own.grid, best.grid)) < 0
    ):
        facts = {"size": size_words(sighting.shape), "geometry": own, "better": best}
        return (finding("run.too-few-blocks", "error", suspect.call.place, "", **facts),)
    return tuple(found for found in errors if found.code == "bad-launch" and readings.is_confirmed)


def _kernel_alone(python: SourceSet, sighting: Sighting) -> SourceSet:
    """Returns a C++ program of the string that holds the kernel. It has no kernel if Python fills that string in."""
    place = sighting.kernel.place
    above = [
        each for each in cuda_strings(python.files) if place and each.file == place.file and each.line <= place.line
    ]
    unit = unit_for(each for each in above[-1:] if each.is_settled) + _EMPTY_MAIN
    return SourceSet(python.files | {_UNIT: unit}, (_UNIT,))


def _as_seen(call: Call, sightings: list[Sighting]) -> SeenLaunch:
    """Returns a launch whose data all arrives. The run itself reports any that does not."""
    moved = {slot.value: sightings[0].room[name] for name, slot in sightings[0].matrices.items()}
    return SeenLaunch(call, sightings, moved, moved)


class _OneLaunchRunner(ProgramRunner):
    """Holds one launch only to sizes like its own. `main` is run again only to see what an edit does to the launch."""

    def __init__(self, builds: ProgramBuilds, suspect: Suspect, job: RunMain, is_edited: bool = False) -> None:
        self._suspect, self._job, self._is_edited = suspect, job, is_edited
        super().__init__(builds)
        if self.read:
            step = self.read.readings.best.rule.step
            like = _like(self.read.sighting.shape, step)
            self.shape = (2 * step,) * 3 if max(like) > step else like
            self.code = replace(self.code, size=self.shape, other_sizes=(like,), inputs={"like": Input(size=like)})

    @property
    def real_shapes(self) -> None:
        return None

    def for_sources(self, sources: Mapping[str, str], cleanup: ExitStack) -> Self:
        builds = ProgramBuilds(sources, self.code, self.defines, cleanup)
        return type(self)(builds, self._suspect, self._job, is_edited=True)

    def job(self, invocation: Invocation) -> AbstractContextManager[RunMain]:
        return rehearsal_of(self._job)

    def see_main(self, host: HostSide, kernels: DeviceSide) -> SeenMain:
        again = self.watch(host, kernels, Invocation(), self.watching) if self._is_edited else None
        return (
            again
            if again and again.launches
            else _only(replace(self._suspect.call, report=None), self._suspect.sightings)
        )

    def at_other_sizes(self, seen: SeenMain, read: ReadKernel) -> tuple[ReadKernel, None]:
        return read, None

    def watch(self, host: HostSide, kernels: DeviceSide, invocation: Invocation, watching: Watching) -> SeenMain:
        seen, wanted = super().watch(host, kernels, invocation, watching), self._suspect.sightings[0]
        for each in seen.launches:
            is_same_size = self.builds.vary_with_size or sorted(each.sightings[0].shape) == sorted(wanted.shape)
            if each.call.name == self._suspect.call.name and is_same_size:
                return _only(each.call, each.sightings)
        return replace(seen, launches=[])


def _only(call: Call, sightings: list[Sighting]) -> SeenMain:
    return SeenMain(Invocation(), HostRun(Ending("returned"), "", (call,), ()), [_as_seen(call, sightings)])


def _like(shape: Shape, step: int) -> Shape:
    """Returns a small shape whose sides are in the same order of length, and end as far into a tile."""
    if prod(shape) <= _SMALL_TERMS:
        return shape
    lengths = sorted(set(shape))
    rows, inner, cols = (min(side, step * (2 + lengths.index(side)) + side % step) for side in shape)
    return rows, inner, cols
