"""Findings from what the CPU device saw a kernel do."""

from collections.abc import Sequence
from math import prod

from msgspec.structs import replace

from grader.checks.marks import Findings
from grader.cuda.devices.interface import Fault, Hazard, Thread
from grader.records import Dim3
from grader.result import Finding
from grader.wording import finding, sentence

MAX_SHOWN = 6


def hazard_findings(hazards: Sequence[Hazard], grid: Dim3, block: Dim3, size: str, right: bool) -> Findings:
    """`size` names the input, and `right` says whether the product came out right all the same."""
    raced = {hazard.variable for hazard in hazards if hazard.kind == "race"}
    # A read that comes too early finds nothing there yet. That is the race again, not a second mistake.
    causes = [
        h for h in hazards if not (h.kind == "uninitialized-read" and h.space == "shared" and h.variable in raced)
    ]
    alike: dict[object, list[Hazard]] = {}
    for hazard in causes:
        alike.setdefault((hazard.kind, hazard.place, hazard.space), []).append(hazard)
    return tuple(_hazard(group, grid, block, size, right) for group in list(alike.values())[:MAX_SHOWN])


def fault_finding(fault: Fault, grid: Dim3, block: Dim3, size: str) -> Finding:
    if fault.kind == "unsupported":
        return finding("build.unsupported", "warning", fault.place, what=fault.detail)
    who = _who(fault.thread, grid, block) if fault.thread else sentence("hazards.someone")
    is_null = fault.address is not None and fault.address < 2**24
    key = "null-pointer" if fault.kind == "illegal-address" and is_null else fault.kind
    return finding(f"hazards.{key}", "error", fault.place, who=who, what=fault.detail, size=size)


def deserter_finding(early_exit: Hazard, grid: Dim3, block: Dim3, size: str) -> Finding:
    return finding("hazards.deserter", "error", early_exit.place, who=_who(early_exit.thread, grid, block), size=size)


def _hazard(on_one_line: list[Hazard], grid: Dim3, block: Dim3, size: str, right: bool) -> Finding:
    hazard = on_one_line[0]
    others = sorted({other.variable for other in on_one_line} - {hazard.variable, ""})
    key: str = hazard.kind
    if hazard.kind == "uninitialized-read":
        key = {"register": "unset-variable", "local": "unset-variable", "shared": "unset-shared"}.get(
            hazard.space or "", "unset-global"
        )
    elif hazard.freed:
        key = "use-after-free"
    result = finding(
        f"hazards.{key}",
        "warning" if hazard.kind == "early-exit" else "error",
        hazard.place,
        hazard=hazard,
        name=hazard.variable or sentence("hazards.unnamed", space=hazard.space),
        who=_who(hazard.thread, grid, block),
        other=_who(hazard.other_thread, grid, block) if hazard.other_thread else sentence("hazards.someone-else"),
        how_many=sentence("hazards.how-many", hazard=hazard, launched=prod(grid) * prod(block), others=others),
        element=hazard.offset // 4,
        elements=hazard.size // 4,
        others=others,
        size=size,
        right=right,
    )
    related = {other.other_place for other in on_one_line if other.other_place not in (None, hazard.place)}
    return replace(result, related=tuple(sorted(filter(None, related))))


def _who(thread: Thread, grid: Dim3, block: Dim3) -> str:
    where = _coordinates(thread.block, grid) if prod(grid) > 1 else ""
    return sentence("hazards.thread", index=_coordinates(thread.index, block), block=where)


def _coordinates(index: Dim3, extent: Dim3) -> str:
    used = 3 if extent[2] > 1 else 2 if extent[1] > 1 else 1
    return str(index[0]) if used == 1 else str(index[:used])
