"""Notes that cost nothing, and answers to common questions, from the student's own launch.

They quote figures per request and never totals, so that `check` can show them without giving away an answer.
"""

from math import prod

from grader.checks.marks import Findings
from grader.cuda.devices.interface import Traffic
from grader.experiments.evidence import KernelRun
from grader.records import Place
from grader.result import Lesson
from grader.rubric.criteria import Advice
from grader.wording import finding, sentence

WARP = 32
RESERVED_SHARED_BYTES = 1024  # by the system, for each block


def advise(trial: KernelRun, launch: Place | None, limits: Advice) -> tuple[Findings, tuple[Lesson, ...]]:
    topics = {
        "uncoalesced": _coalescing(trial, limits),
        "bank-conflict": _banks(trial, limits),
        "grid": _occupancy(trial, None, limits) | {"applies": False},
        "divergence": _divergence(trial, limits),
        "low-occupancy": _occupancy(trial, launch, limits),
    }
    notes, lessons = [], []
    for topic, facts in topics.items():
        place, applies = facts.pop("place", None), bool(facts.get("applies"))
        if applies:
            notes.append(finding(f"advice.{topic}", "note", place if isinstance(place, Place) else None, "", **facts))
        if facts:
            question, answer = sentence(f"lessons.{topic}-question"), sentence(f"lessons.{topic}", **facts)
            lessons.append(Lesson(topic, question, answer, applies))
    return tuple(notes), tuple(lessons)


def _worst(trial: KernelRun, space: str) -> Traffic | None:
    lines = [line for line in trial.work.counts.traffic if line.space == space and line.requests]
    return max(lines, key=lambda line: (line.transactions - line.ideal, line.requests), default=None)


def _per_request(line: Traffic) -> dict[str, object]:
    return {
        "place": line.place,
        "access": line.access,
        "actual": line.transactions / line.requests,
        "ideal": line.ideal / line.requests,
    }


def _coalescing(trial: KernelRun, limits: Advice) -> dict[str, object]:
    line = _worst(trial, "global")
    if line is None:
        return {}
    is_wasteful = line.transactions >= max(
        limits.sectors_per_request * line.requests, limits.times_the_ideal * line.ideal
    )
    return _per_request(line) | {"applies": is_wasteful}


def _banks(trial: KernelRun, limits: Advice) -> dict[str, object]:
    line = _worst(trial, "shared")
    return _per_request(line) | {"applies": line.transactions >= limits.times_the_ideal * line.ideal} if line else {}


def _divergence(trial: KernelRun, limits: Advice) -> dict[str, object]:
    worst = max(trial.work.counts.branches, key=lambda branch: branch.diverged, default=None)
    share = worst.diverged / worst.executed if worst and worst.executed else 0.0
    place = worst.place if worst else None
    return {
        "place": place,
        "line": place.line if place else None,
        "share": share,
        "applies": share >= limits.divergent_share,
    }


def _occupancy(trial: KernelRun, launch: Place | None, limits: Advice) -> dict[str, object]:
    threads = prod(trial.geometry.block)
    warps = -(-threads // WARP)
    by_shared_memory = limits.shared_kib_per_sm * 1024 // (trial.work.counts.shared_bytes + RESERVED_SHARED_BYTES)
    resident = min(limits.blocks_per_sm, limits.warps_per_sm // warps, by_shared_memory)
    occupancy = resident * threads / (limits.warps_per_sm * WARP)
    return {
        "place": launch,
        "blocks": prod(trial.geometry.grid),
        "threads": threads,
        "warps": warps,
        "resident": resident,
        "occupancy": occupancy,
        "limits": limits,
        "applies": occupancy < limits.occupancy,
    }
