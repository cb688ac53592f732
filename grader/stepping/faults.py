"""Turns the faults of a recorded run into findings, each with the moment at which it shows."""

from collections.abc import Iterator
from math import prod

from grader.checks.findings.hazards import fault_finding, hazard_findings, hazard_groups
from grader.checks.findings.phrases import size_words
from grader.cuda.devices.interface import Hazard, Thread
from grader.cuda.devices.timeline import MemoryAccess
from grader.experiments.launching.launch_kernel import with_matrix_names
from grader.records import Place
from grader.stepping.bad_cells import cell_faults
from grader.stepping.moments import FaultMoment, Moment, accesses_to, last_step, position_of, steps_of, thread_number
from grader.stepping.replay import RecordedLaunch
from grader.stepping.survey import Survey


def fault_moments(run: Survey, recorded: list[RecordedLaunch]) -> list[FaultMoment]:
    """Returns the hazards and faults as they happen, then the cells that end badly, then the warnings."""
    found = [each for launch in recorded for each in _unsafe_acts(run, launch)]
    found.sort(key=lambda each: (each.moment.launch, each.moment.step))
    # The optimiser makes what it likes of an unset variable, so the cells are then not those that the steps compute.
    is_unsure = any(h.space == "register" for launch in recorded for h in launch.timeline.report.hazards)
    if run.cells and not is_unsure and not any(report.fault for report in run.calls.reports):
        found += cell_faults(run, run.cells, recorded)
    return sorted(found, key=lambda each: each.finding.severity != "error")


def _unsafe_acts(run: Survey, recorded: RecordedLaunch) -> Iterator[FaultMoment]:
    launch, size = recorded.launch, size_words(run.test_input.shape)
    surveyed, seen = run.calls.reports[recorded.number], recorded.timeline.report
    kinds = {hazard.kind for hazard in seen.hazards}  # the others lie past the end of the recording
    hazards = [*seen.hazards, *(hazard for hazard in surveyed.hazards if hazard.kind not in kinds)]
    names = {address: array.name for address, array in recorded.arrays.items()}
    for group in hazard_groups(with_matrix_names(hazards, names)):
        (found,), hazard = hazard_findings(group, launch.grid, launch.block, size, run.is_right), group[0]
        moment, other = _race(recorded, hazard) if hazard.kind == "race" else (_hazard_moment(recorded, hazard), None)
        yield FaultMoment(found, moment, other)
    # The recording has fewer steps than grading allows, so its running out of them is no fault.
    if fault := seen.fault if seen.fault and seen.fault.reason != "steps" else surveyed.fault:
        thread = thread_number(fault.thread, launch) if fault.thread else recorded.blocks[0] * prod(launch.block)
        yield FaultMoment(fault_finding(fault, launch.grid, launch.block, size), last_step(recorded, thread))


def _hazard_moment(recorded: RecordedLaunch, hazard: Hazard) -> Moment:
    thread, steps = thread_number(hazard.thread, recorded.launch), recorded.timeline.steps
    for moment, access, _ in _like(recorded, hazard, hazard.thread, hazard.place, hazard.access):
        if hazard.kind == "out-of-bounds" or access.unset.take(position_of(access.threads, thread) or 0, mode="clip"):
            return moment
    if hazard.kind in ("divergent-barrier", "early-exit") and hazard.other_thread:
        other = thread_number(hazard.other_thread, recorded.launch)
        for at, step in enumerate(steps):
            is_here = {position_of(step.threads, each) is not None for each in (thread, other)}
            if step.is_barrier and step.place == hazard.place and len(is_here) == 2:
                return Moment(recorded.number, thread, at)
    own = (at for at, step in steps_of(recorded, thread) if step.place == hazard.place)
    return Moment(recorded.number, thread, next(own, last_step(recorded, thread).step))


def _race(recorded: RecordedLaunch, hazard: Hazard) -> tuple[Moment, Moment | None]:
    """Returns the first two accesses of a race that have no barrier between them."""
    assert hazard.other_thread
    theirs = _like(recorded, hazard, hazard.other_thread, hazard.other_place, hazard.other_access)
    for moment, _, barriers in _like(recorded, hazard, hazard.thread, hazard.place, hazard.access):
        for other, _, their_barriers in theirs:
            if barriers == their_barriers or hazard.thread.block != hazard.other_thread.block:
                return moment, other
    return _hazard_moment(recorded, hazard), None


def _like(
    recorded: RecordedLaunch, hazard: Hazard, thread: Thread, place: Place | None, direction: str | None
) -> list[tuple[Moment, MemoryAccess, int]]:
    """Returns the accesses that a thread made on this line, in this direction, to the hazard's element."""
    return [
        (moment, access, barriers)
        for moment, step, access, barriers in accesses_to(
            recorded, thread_number(thread, recorded.launch), hazard.offset
        )
        if step.place == place
        and (access.kind == "read") == (direction == "read")
        and recorded.arrays[access.address].name == hazard.variable
    ]
