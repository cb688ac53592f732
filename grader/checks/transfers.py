"""Whether the host made room on the device, sent the inputs there and brought the result back; and if not, why."""

from collections.abc import Iterator
from itertools import takewhile

from grader.checks import host
from grader.checks.marks import Findings, size_words
from grader.cuda.runtime.trace import Call
from grader.experiments.evidence import StandInRun, Trace
from grader.records import Place, Shape
from grader.result import Finding
from grader.wording import finding


def elements(shape: Shape) -> dict[str, int]:
    rows, inner, cols = shape
    return {"M": rows * inner, "N": inner * cols, "P": rows * cols}


def why_no_room(trace: Trace, shape: Shape) -> Findings:
    """Either each matrix has an allocation that fits it, or they share fewer that are large enough together."""
    needed = sorted((4 * count for count in elements(shape).values()), reverse=True)
    sizes = sorted((area.size for area in trace.allocations), reverse=True)
    if sum(sizes) >= sum(needed) and (len(sizes) < 3 or sizes[2] >= needed[2] or sizes[0] >= sum(needed)):
        return ()
    calls = [call for call in trace.calls if call.kind == "allocate"]
    no_room = finding("transfers.no-room", "error", sizes=sizes[:6], needed=needed)
    return host.failed_calls(calls) or tuple(_too_small(trace, calls, shape)) or (no_room,)


def _too_small(trace: Trace, allocations: list[Call], shape: Shape) -> Iterator[Finding]:
    """An allocation is known by the matrix that is copied to it or from it."""
    for name, count in elements(shape).items():
        ends = {end for call in _copies_of(trace, name, count) if call.copy for end in (call.copy.to, call.copy.source)}
        for call in allocations:
            if call.address in ends and (call.size or 0) < 4 * count:
                facts = {"name": name, "size": size_words(shape), "elements": count, "given": call.size or 0}
                yield finding("transfers.too-small", "error", call.place, "", **facts)


def why_input_is_missing(run: StandInRun, name: str, shape: Shape, has_room: bool) -> Findings:
    trace, count = run.trace, elements(shape)[name]
    copies = _copies_of(trace, name, count)
    if run.given[name] == count or _is_excused(trace, copies, name, count, has_room):
        return ()
    launch = _launch_place(trace)
    if name in run.host_arguments:
        return host_pointers(run)
    if run.on_device[name] == count:
        return (finding("transfers.not-given", "error", launch, name=name),)
    if not copies:
        return (finding("transfers.never-sent", "error", launch, name=name),)
    copy = copies[0]
    before = trace.calls[: trace.calls.index(trace.launches[0])] if trace.launches else trace.calls
    freed = next((call for call in before if call.kind == "free" and copy.copy and call.address == copy.copy.to), None)
    if freed:
        return (finding("transfers.freed-early", "error", freed.place),)
    key = "overwritten" if copy in before else "sent-late"
    return _why_copies_fail(trace, copies, name, count) or (
        finding(f"transfers.{key}", "error", copy.place, name=name),
    )


def why_result_is_missing(run: StandInRun, shape: Shape, has_room: bool) -> Findings:
    trace, count = run.trace, elements(shape)["P"]
    copies = _copies_of(trace, "P", count)
    last_launch = max((index for index, call in enumerate(trace.calls) if call.kind == "launch"), default=-1)
    late_copies = [call for call in trace.calls[last_launch + 1 :] if call in copies]
    if run.returned == count or _is_excused(trace, late_copies, "P", count, has_room):
        return ()
    if "P" in run.host_arguments:
        return host_pointers(run)
    failed = host.failed_calls([call for call in trace.calls[last_launch + 1 :] if call.kind == "copy"])
    if failed and trace.ending.kind == "returned" and not trace.finished:
        return failed
    if known := host.early_accesses(trace) or (() if trace.finished else host.why_it_stopped(trace)):
        return known
    if late_copies:
        wrong_source = finding(
            "transfers.wrong-source", "error", late_copies[-1].place, returned=run.returned, cells=count
        )
        return _why_copies_fail(trace, late_copies, "P", count) or (wrong_source,)
    too_early = [call for call in copies if _is_right_way(trace, call, "P", count)]
    if too_early:
        return (finding("transfers.fetched-early", "error", too_early[0].place),)
    return failed or (finding("transfers.never-fetched", "error", _launch_place(trace)),)


def asks_for_result(trace: Trace, shape: Shape) -> bool:
    """After the launch, a copy is aimed at the whole of the host's P."""
    count = elements(shape)["P"]
    late = takewhile(lambda call: call.kind != "launch", reversed(trace.calls))
    return sum(call.copy.size for call in late if call.copy and _is_right_way(trace, call, "P", count)) >= 4 * count


def host_pointers(run: StandInRun | None) -> Findings:
    if not run or not run.host_arguments:
        return ()
    return (finding("transfers.host-pointer", "error", _launch_place(run.trace), names=run.host_arguments),)


def _is_excused(trace: Trace, copies: list[Call], name: str, count: int, has_room: bool) -> bool:
    """A copy that is right in itself is not charged for a missing launch, or for too little device memory."""
    meant = [call for call in copies if _is_right_way(trace, call, name, count)]
    if not has_room:
        return bool(meant) and any(call.kind == "allocate" for call in trace.calls)
    return not trace.launches and sum(call.copy.size for call in meant if call.copy and not call.error) >= 4 * count


def _why_copies_fail(trace: Trace, copies: list[Call], name: str, count: int) -> Findings:
    if failed := host.failed_calls(copies):
        return failed
    meant = [call for call in copies if _is_right_way(trace, call, name, count)]
    if not meant:
        return (finding("transfers.backwards", "error", copies[0].place, name=name),)
    size = sum(call.copy.size for call in meant if call.copy)
    short = finding("transfers.short", "error", meant[0].place, name=name, size=size, elements=count)
    return (short,) if size < 4 * count else ()


def _copies_of(trace: Trace, name: str, count: int) -> list[Call]:
    """The copies that have the host's matrix at either end."""
    span = _span(trace, name, count)
    return [call for call in trace.calls if call.copy and (call.copy.to in span or call.copy.source in span)]


def _is_right_way(trace: Trace, call: Call, name: str, count: int) -> bool:
    return call.copy is not None and (call.copy.to if name == "P" else call.copy.source) in _span(trace, name, count)


def _span(trace: Trace, name: str, count: int) -> range:
    start = trace.host_addresses.get(name)
    return range(0) if start is None else range(start, start + 4 * count)


def _launch_place(trace: Trace) -> Place | None:
    return trace.launches[0].place if trace.launches else None
