"""Findings from the trace of the host code: how it ended, which calls failed, and what it left behind."""

from collections.abc import Sequence

from msgspec.structs import asdict, replace

from grader.checks.assessment import Findings
from grader.checks.findings.compiler import build_errors
from grader.checks.findings.hazards import fault_words
from grader.cuda.compiler.diagnostics import error_at
from grader.cuda.python.messages import FAILURES
from grader.cuda.runtime.hardware import launch_refusal
from grader.cuda.runtime.trace import Call
from grader.experiments.evidence import HostTrace
from grader.records import Place
from grader.result import Finding, Severity
from grader.wording import finding, sentence

_ALLOCATOR_HEADER = 64  # free() reads just before the pointer that it is given
_MAX_RELATED = 5


def why_it_stopped(trace: HostTrace) -> Findings:
    """Returns why the program did not get to its end. It is empty if the program did."""
    ending = trace.ending
    if ending.cause in (*FAILURES, "compile", "bad-result"):
        return _why_python_stopped(trace)
    if ending.kind in ("returned", "exited") and trace.finished:
        return ()
    if ending.cause in ("assert", "exception"):
        return (finding(f"host.{ending.cause}", "error", ending.place, what=ending.detail),)
    why = sentence(f"endings.{ending.cause}", ending=ending) if ending.cause else ending.detail
    if ending.fault:
        why = fault_words(ending.fault)
    if ending.kind == "unsupported":
        return (finding("build.unsupported", "warning", ending.place, what=why),)
    if ending.fault:  # the host code was only waiting for it
        return (finding("hazards.never-finishes", "error", ending.place, what=why, size=""),)
    if ending.kind == "returned" and ending.status and (checked := failed_calls(trace.calls[-1:])):
        return checked  # wbCheck returns from main at a failing call
    address = ending.address or 0
    is_on_device = any(
        each.kind == "device" and each.address - _ALLOCATOR_HEADER <= address < each.address + 2 * each.size
        for each in trace.allocations + trace.given_allocations
    )
    key = "device-pointer" if ending.kind == "crashed" and is_on_device else ending.kind
    return (finding(f"host.{key}", "error", ending.place, ending=ending, why=why),)


def _why_python_stopped(trace: HostTrace) -> Findings:
    """Returns the failing call that a library raised an exception for, or else what the program reported."""
    ending, last = trace.ending, next((call for call in reversed(trace.calls) if call.kind != "free"), None)
    if ending.cause == "raised" and last and last.error and last.place == ending.place:
        return failed_calls([last])
    if ending.cause == "compile":
        return build_errors([error_at(ending.place, ending.detail)], "device")
    what, _, frames = ending.detail.partition("\0")
    return (finding(f"python.{ending.cause}", "error", ending.place, frames.rstrip(), what=what),)


def misfits(calls: Sequence[Call], severity: Severity) -> Findings:
    """Returns a finding for each argument from Python that its parameter does not fit."""
    first = {(call.place, each.position): (call, each) for call in reversed(calls) for each in call.misfits}
    return tuple(
        finding(f"python.{each.cause}", severity, call.place, misfit=each, kernel=call.name)
        for call, each in list(first.values())[:_MAX_RELATED]
    )


def failed_calls(calls: Sequence[Call]) -> Findings:
    """Returns one finding for each kind of failure. Calls that only pass on an earlier error are left out."""
    alike: dict[tuple[str, str, str], list[Call]] = {}
    for call in calls:
        if call.error and not call.inherited:
            alike.setdefault((call.name, call.error, call.cause), []).append(call)
    return tuple(_failed_call(group) for group in alike.values())


def not_from_kernels(trace: HostTrace) -> Finding:
    """Returns the finding for a right product that the student's kernels did not compute."""
    if needed := [call for call in trace.calls if call.is_needed]:
        by_library = finding("libraries.computed-by-library", "error", call=needed[0])
        return _on_lines(by_library, [call.place for call in needed])
    return finding("host.computed-on-host", "error")


def refused_launches(trace: HostTrace) -> Findings:
    """Returns the launches of a stub run that a GPU would refuse. The stub itself accepts any launch."""
    refused = [
        replace(call, refusal=why) for call in trace.launches if call.launch and (why := launch_refusal(call.launch))
    ]
    return (_failed_call(refused),) if refused else ()


def leaks(trace: HostTrace) -> Findings:
    """Returns a finding if memory that the student allocated was never freed."""
    owned = [each for each in trace.allocations if each.kind != "variable"]
    leaked = {each.address: each.size for each in owned if not each.freed}
    if not leaked:
        return ()
    leak = finding("host.leak", "error", leaked=len(leaked), allocated=len(owned), size=sum(leaked.values()))
    return (
        _on_lines(leak, [call.place for call in trace.calls if call.kind == "allocate" and call.address in leaked]),
    )


def early_accesses(trace: HostTrace) -> Findings:
    """Returns a finding if memory was used before the work on it was waited for."""
    if not trace.early_accesses:
        return ()
    first = trace.early_accesses[0]
    key = "unordered-streams" if first.by_stream else "missing-sync"
    return (_on_lines(finding(f"host.{key}", "error"), [first.place, first.work]),)


def _failed_call(calls: Sequence[Call]) -> Finding:
    call = calls[0]
    if call.refusal:
        why = sentence(f"calls.{call.refusal.cause}-in-numbers", **asdict(call.refusal))
    else:
        why = sentence(f"calls.{call.cause}") if call.cause else ""
    kind = call.kind if call.kind in ("launch", "copy", "free", "allocate") else "call"
    is_stray = call.error == "cudaErrorIllegalAddress"  # only a library's work gives it as its own
    is_python = call.place is not None and call.place.is_python
    failure = finding(
        "libraries.stray-memory" if is_stray else f"host.failed-{kind}",
        "error",
        call=call,
        why=why,
        times=len(calls),
        is_python=is_python,
    )
    return _on_lines(failure, [each.place for each in calls])


def _on_lines(found: Finding, places: Sequence[Place | None]) -> Finding:
    """Puts a finding on the first of several lines, and relates the others to it."""
    known = list(dict.fromkeys(place for place in places if place))
    if not known:
        return found
    return replace(found, file=known[0].file, line=known[0].line, related=tuple(known[1 : 1 + _MAX_RELATED]))
