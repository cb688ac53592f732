"""Findings from the hazards and faults that the CPU device saw in a launch.

Each function takes `size`, the words for the input's size. It is empty in `mmgrade run`, where we do not know it.
"""

from collections.abc import Sequence
from math import prod

from msgspec.structs import replace

from grader.checks.assessment import Findings
from grader.cuda.devices.interface import Fault, Hazard, Thread
from grader.records import Dim3
from grader.result import Finding
from grader.wording import finding, sentence

_MAX_SHOWN = 6
_NULL_PAGES = 2**24  # an address below this is a null pointer with an index added
_UNSET_READS = {"register": "unset-variable", "local": "unset-variable", "shared": "unset-shared"}


def hazard_findings(hazards: Sequence[Hazard], grid: Dim3, block: Dim3, size: str, right: bool) -> Findings:
    """Returns one finding for each kind of hazard on each line. `right` says that the product was right anyway."""
    return tuple(_hazard_finding(group, grid, block, size, right) for group in hazard_groups(hazards))


def hazard_groups(hazards: Sequence[Hazard]) -> list[list[Hazard]]:
    """Returns the hazards that each make one finding."""
    raced = {hazard.variable for hazard in hazards if hazard.kind == "race"}
    alike: dict[object, list[Hazard]] = {}
    for hazard in hazards:
        # A read that comes too early finds nothing there yet. That is the race again, not a second mistake.
        if not (hazard.kind == "uninitialized-read" and hazard.space == "shared" and hazard.variable in raced):
            alike.setdefault((hazard.kind, hazard.place, hazard.space), []).append(hazard)
    return list(alike.values())[:_MAX_SHOWN]


def fault_finding(fault: Fault, grid: Dim3, block: Dim3, size: str) -> Finding:
    """Returns the finding for what stopped a launch."""
    if fault.kind == "unsupported":
        return finding("build.unsupported", "warning", fault.place, what=fault_words(fault))
    who = thread_words(fault.thread, grid, block) if fault.thread else sentence("hazards.someone")
    is_null = fault.kind == "illegal-address" and fault.address is not None and fault.address < _NULL_PAGES
    key = "null-pointer" if is_null else fault.kind
    return finding(f"hazards.{key}", "error", fault.place, who=who, what=fault_words(fault), size=size)


def fault_words(fault: Fault) -> str:
    """Returns the phrase for why a launch was stopped, or the assertion or instruction that stopped it."""
    return sentence(f"faults.{fault.reason}", detail=fault.detail) if fault.reason else fault.detail


def exit_before_barrier(early_exit: Hazard, grid: Dim3, block: Dim3, size: str) -> Finding:
    """Returns the finding for threads that return while they still have part of a tile to load."""
    who = thread_words(early_exit.thread, grid, block)
    return finding("hazards.exit-before-barrier", "error", early_exit.place, who=who, size=size)


def _hazard_finding(on_one_line: list[Hazard], grid: Dim3, block: Dim3, size: str, right: bool) -> Finding:
    """Describes the first of several like hazards, and names the arrays of the others."""
    hazard = on_one_line[0]
    others = sorted({other.variable for other in on_one_line} - {hazard.variable, ""})
    key: str = hazard.kind
    if hazard.kind == "uninitialized-read":
        key = _UNSET_READS.get(hazard.space or "", "unset-global")
    elif hazard.freed:
        key = "use-after-free"
    other_thread = hazard.other_thread
    result = finding(
        f"hazards.{key}",
        "warning" if hazard.kind == "early-exit" else "error",
        hazard.place,
        hazard=hazard,
        name=hazard.variable or sentence("hazards.unnamed", space=hazard.space),
        who=thread_words(hazard.thread, grid, block),
        other=thread_words(other_thread, grid, block) if other_thread else sentence("hazards.someone-else"),
        how_many=sentence("hazards.how-many", hazard=hazard, launched=prod(grid) * prod(block), others=others),
        element=hazard.offset // hazard.element_size,
        elements=hazard.size // hazard.element_size,
        others=others,
        needs_barrier=_is_load_against_store(hazard),
        size=size,
        right=right,
    )
    related = {other.other_place for other in on_one_line if other.other_place not in (None, hazard.place)}
    return replace(result, related=tuple(sorted(filter(None, related))))


def _is_load_against_store(hazard: Hazard) -> bool:
    """Returns whether a race is of the kind that a barrier orders: a load and a store by two threads of one block."""
    in_one_block = hazard.other_thread is None or hazard.other_thread.block == hazard.thread.block
    return in_one_block and {hazard.access, hazard.other_access} == {"read", "write"}


def thread_words(thread: Thread, grid: Dim3, block: Dim3) -> str:
    """Returns "thread (3, 0) of block (1, 2)", with only the coordinates that the launch uses."""
    where = _coordinates(thread.block, grid) if prod(grid) > 1 else ""
    return sentence("hazards.thread", index=_coordinates(thread.index, block), block=where)


def _coordinates(index: Dim3, extent: Dim3) -> str:
    used = 3 if extent[2] > 1 else 2 if extent[1] > 1 else 1
    return str(index[0]) if used == 1 else str(index[:used])
