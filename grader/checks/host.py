"""Findings from the trace of the host code: how it ended, which calls failed, and what it left behind."""

from collections.abc import Sequence

from msgspec.structs import asdict, replace

from grader.checks.marks import Findings
from grader.cuda.runtime import launch_refusal
from grader.cuda.runtime.trace import Call
from grader.experiments.evidence import Trace
from grader.records import Place
from grader.result import Finding
from grader.wording import finding, sentence

ALLOCATOR_HEADER = 64  # free() reads just before the pointer that it is given


def why_it_stopped(trace: Trace) -> Findings:
    ending = trace.ending
    if ending.kind in ("returned", "exited") and trace.finished:
        return ()
    why = sentence(f"endings.{ending.cause}", ending=ending) if ending.cause else ending.detail
    if ending.kind == "unsupported":
        return (finding("build.unsupported", "warning", ending.place, what=why),)
    if ending.kind == "returned" and ending.status and (checked := failed_calls(trace.calls[-1:])):
        return checked  # wbCheck returns from main at a failing call
    address = ending.address or 0
    is_device = any(
        area.kind == "device" and area.address - ALLOCATOR_HEADER <= address < area.address + 2 * area.size
        for area in trace.allocations
    )
    key = "device-pointer" if ending.kind == "crashed" and is_device else ending.kind
    return (finding(f"host.{key}", "error", ending.place, ending=ending, why=why),)


def failed_calls(calls: Sequence[Call]) -> Findings:
    """One finding for each kind of failure. Calls that only pass on an earlier error are left out."""
    alike: dict[tuple[str, str, str], list[Call]] = {}
    for call in calls:
        if call.error and not call.inherited:
            alike.setdefault((call.name, call.error, call.cause), []).append(call)
    return tuple(_failed_call(group) for group in alike.values())


def refused_launches(trace: Trace) -> Findings:
    """The stand-in accepts any launch, so its trace does not show the ones that hardware would refuse."""
    refused = [
        replace(call, refusal=why) for call in trace.launches if call.launch and (why := launch_refusal(call.launch))
    ]
    return (_failed_call(refused),) if refused else ()


def leaks(trace: Trace) -> Findings:
    owned = [area for area in trace.allocations if area.kind != "variable"]
    leaked = {area.address: area.size for area in owned if not area.freed}
    places = [call.place for call in trace.calls if call.kind == "allocate" and call.address in leaked]
    if not leaked:
        return ()
    facts = {"leaked": len(leaked), "allocated": len(owned), "size": sum(leaked.values())}
    return (_at(places, finding("host.leak", "error", None, "", **facts)),)


def early_accesses(trace: Trace) -> Findings:
    if not trace.early_accesses:
        return ()
    first = trace.early_accesses[0]
    key = "unordered-streams" if first.by_stream else "missing-sync"
    return (_at([first.place, first.work], finding(f"host.{key}", "error")),)


def _failed_call(calls: Sequence[Call]) -> Finding:
    call = calls[0]
    if call.refusal:
        why = sentence(f"calls.{call.refusal.cause}-in-numbers", **asdict(call.refusal))
    else:
        why = sentence(f"calls.{call.cause}") if call.cause else ""
    kind = call.kind if call.kind in ("launch", "copy", "free", "allocate") else "call"
    failure = finding(f"host.failed-{kind}", "error", call=call, why=why, times=len(calls))
    return _at([call.place for call in calls], failure)


def _at(places: Sequence[Place | None], found: Finding) -> Finding:
    """Puts a finding on the first of several lines, and relates the others."""
    known = list(dict.fromkeys(place for place in places if place))
    return replace(found, file=known[0].file, line=known[0].line, related=tuple(known[1:6])) if known else found
