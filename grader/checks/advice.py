"""Gives notes on speed, which cost nothing, and answers common questions in terms of the student's own launch.

They quote figures for one request and never totals, so that `check` can show them without giving away an answer.
"""

from collections.abc import Callable
from itertools import starmap
from math import prod

from msgspec import Struct

from grader.checks.assessment import Findings
from grader.cuda.devices.interface import Traffic
from grader.experiments.evidence import KernelRun
from grader.performance.records import KernelTime
from grader.records import Place
from grader.result import Lesson
from grader.rubric.criteria import Advice
from grader.wording import finding, sentence

_WARP = 32
_RESERVED_SHARED_BYTES = 1024  # by the system, for each block
_COSTLY_CONFLICT = 0.1  # of the estimated time


class _Topic(Struct, frozen=True):
    """What a run shows about one topic, such as coalescing."""

    facts: dict[str, object]  # for the wording
    applies: bool = False  # the student has something to gain from it
    place: Place | None = None
    saving: float = 0  # the share of the estimated time that mending it would save; 0 if that is not known


def advise(
    run: KernelRun, launch_line: Place | None, limits: Advice, time: KernelTime | None
) -> tuple[Findings, tuple[Lesson, ...]]:
    """Returns a note for each topic that applies to this run, and a lesson for each that it shows anything about.

    The notes come in the order of what they would save of `time`, the estimate at a large size.
    """
    occupancy = _occupancy(run, launch_line, limits, time)
    topics = {
        "uncoalesced": _coalescing(run, limits, time),
        "bank-conflict": _bank_conflicts(run, limits, time),
        "grid": _Topic(occupancy.facts),
        "divergence": _divergence(run, limits),
        "low-occupancy": occupancy,
    }
    shown = {id: topic for id, topic in topics.items() if topic}
    notes = tuple(
        finding(f"advice.{id}", "note", topic.place, "", **topic.facts)
        for id, topic in sorted(shown.items(), key=lambda pair: -pair[1].saving)
        if topic.applies
    )
    return notes, tuple(starmap(_lesson, shown.items()))


def _lesson(id: str, topic: _Topic) -> Lesson:
    answer = sentence(f"lessons.{id}", applies=topic.applies, **topic.facts)
    return Lesson(id, sentence(f"lessons.{id}-question"), answer, topic.applies)


def _traffic_topic(
    run: KernelRun, space: str, is_wasteful: Callable[[Traffic], bool], time: KernelTime | None
) -> _Topic | None:
    """The note is on the line that wastes most time. The lesson quotes the one whose single requests are worst."""
    lines = [line for line in run.work.counts.traffic if line.space == space and line.requests]
    if not lines:
        return None
    wasteful = list(filter(is_wasteful, lines))
    noted = max(
        wasteful or lines, key=lambda line: (_saving(line, time), line.transactions - line.ideal, line.requests)
    )
    worst = max(wasteful or lines, key=lambda line: line.transactions / line.requests)
    facts = _per_request(noted) | {"worst": _per_request(worst)}
    return _Topic(facts, bool(wasteful), noted.place, _saving(noted, time))


def _saving(line: Traffic, time: KernelTime | None) -> float:
    """Returns the share of the estimated time that goes to the transactions which a line could do without."""
    if time is None or not line.transactions:
        return 0
    same = (s for s in time.access_savings if (s.place, s.space, s.access) == (line.place, line.space, line.access))
    return sum(each.milliseconds for each in same) / time.milliseconds * (1 - line.ideal / line.transactions)


def _per_request(line: Traffic) -> dict[str, object]:
    return {"access": line.access, "actual": line.transactions / line.requests, "ideal": line.ideal / line.requests}


def _coalescing(run: KernelRun, limits: Advice, time: KernelTime | None) -> _Topic | None:
    def is_wasteful(line: Traffic) -> bool:
        return line.transactions >= max(limits.sectors_per_request * line.requests, limits.times_the_ideal * line.ideal)

    return _traffic_topic(run, "global", is_wasteful, time)


def _bank_conflicts(run: KernelRun, limits: Advice, time: KernelTime | None) -> _Topic | None:
    def is_wasteful(line: Traffic) -> bool:  # a line's other reads can hide a costly conflict in its average
        return line.transactions >= limits.times_the_ideal * line.ideal or _saving(line, time) >= _COSTLY_CONFLICT

    return _traffic_topic(run, "shared", is_wasteful, time)


def _divergence(run: KernelRun, limits: Advice) -> _Topic:
    worst = max(run.work.counts.branches, key=lambda branch: branch.diverged, default=None)
    share = worst.diverged / worst.executed if worst and worst.executed else 0.0
    place = worst.place if worst else None
    return _Topic({"line": place.line if place else None, "share": share}, share >= limits.divergent_share, place)


def _occupancy(run: KernelRun, launch_line: Place | None, limits: Advice, time: KernelTime | None) -> _Topic:
    threads = prod(run.geometry.block)
    warps = -(-threads // _WARP)
    by_shared_memory = limits.shared_kib_per_sm * 1024 // (run.work.counts.shared_bytes + _RESERVED_SHARED_BYTES)
    resident = min(limits.blocks_per_sm, limits.warps_per_sm // warps, by_shared_memory)
    occupancy = resident * threads / (limits.warps_per_sm * _WARP)
    facts = {
        "blocks": prod(run.geometry.grid),
        "threads": threads,
        "warps": warps,
        "resident": resident,
        "occupancy": occupancy,
        "limits": limits,
    }
    return _Topic(
        facts, occupancy < limits.occupancy, launch_line, time.occupancy_saving / time.milliseconds if time else 0
    )
