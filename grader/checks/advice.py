"""Gives notes on speed, which cost nothing, and answers common questions in terms of the student's own launch.

They quote figures for one request and never totals, so that `check` can show them without giving away an answer.
"""

from collections.abc import Callable
from math import prod

from msgspec import Struct

from grader.checks.assessment import Findings
from grader.cuda.devices.interface import Traffic
from grader.experiments.evidence import KernelRun
from grader.records import Place
from grader.result import Lesson
from grader.rubric.criteria import Advice
from grader.wording import finding, sentence

_WARP = 32
_RESERVED_SHARED_BYTES = 1024  # by the system, for each block


class _Topic(Struct, frozen=True):
    """What a run shows about one topic, such as coalescing."""

    facts: dict[str, object]  # for the wording
    applies: bool = False  # the student has something to gain from it
    place: Place | None = None


def advise(run: KernelRun, launch_line: Place | None, limits: Advice) -> tuple[Findings, tuple[Lesson, ...]]:
    """Returns a note for each topic that applies to this run, and a lesson for each that it shows anything about."""
    occupancy = _occupancy(run, launch_line, limits)
    topics = {
        "uncoalesced": _coalescing(run, limits),
        "bank-conflict": _bank_conflicts(run, limits),
        "grid": _Topic(occupancy.facts),
        "divergence": _divergence(run, limits),
        "low-occupancy": occupancy,
    }
    notes, lessons = [], []
    for id, topic in topics.items():
        if topic is None:
            continue
        if topic.applies:
            notes.append(finding(f"advice.{id}", "note", topic.place, "", **topic.facts))
        answer = sentence(f"lessons.{id}", applies=topic.applies, **topic.facts)
        lessons.append(Lesson(id, sentence(f"lessons.{id}-question"), answer, topic.applies))
    return tuple(notes), tuple(lessons)


def _traffic_topic(run: KernelRun, space: str, is_wasteful: Callable[[Traffic], bool]) -> _Topic | None:
    """The note is on the line that wastes most in all. The lesson quotes the one whose single requests are worst."""
    lines = [line for line in run.work.counts.traffic if line.space == space and line.requests]
    if not lines:
        return None
    wasteful = list(filter(is_wasteful, lines))
    noted = max(wasteful or lines, key=lambda line: (line.transactions - line.ideal, line.requests))
    worst = max(wasteful or lines, key=lambda line: line.transactions / line.requests)
    return _Topic(_per_request(noted) | {"worst": _per_request(worst)}, bool(wasteful), noted.place)


def _per_request(line: Traffic) -> dict[str, object]:
    return {"access": line.access, "actual": line.transactions / line.requests, "ideal": line.ideal / line.requests}


def _coalescing(run: KernelRun, limits: Advice) -> _Topic | None:
    def is_wasteful(line: Traffic) -> bool:
        return line.transactions >= max(limits.sectors_per_request * line.requests, limits.times_the_ideal * line.ideal)

    return _traffic_topic(run, "global", is_wasteful)


def _bank_conflicts(run: KernelRun, limits: Advice) -> _Topic | None:
    return _traffic_topic(run, "shared", lambda line: line.transactions >= limits.times_the_ideal * line.ideal)


def _divergence(run: KernelRun, limits: Advice) -> _Topic:
    worst = max(run.work.counts.branches, key=lambda branch: branch.diverged, default=None)
    share = worst.diverged / worst.executed if worst and worst.executed else 0.0
    place = worst.place if worst else None
    return _Topic({"line": place.line if place else None, "share": share}, share >= limits.divergent_share, place)


def _occupancy(run: KernelRun, launch_line: Place | None, limits: Advice) -> _Topic:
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
    return _Topic(facts, occupancy < limits.occupancy, launch_line)
