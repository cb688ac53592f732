"""Findings on a program's own launch, and on how its `main` moves the matrices."""

from grader.checks.assessment import Findings
from grader.checks.findings import host
from grader.checks.findings.phrases import size_words
from grader.experiments.evidence import HostTrace, OwnLaunch
from grader.wording import finding


def why_data_is_missing(launch: OwnLaunch, trace: HostTrace) -> dict[str, Findings]:
    """Returns the causes for the items `memory`, `inputs` and `result` of `cuda_calls`. A failed call comes first."""
    size = size_words(launch.shape) if launch.shape else ""

    def failed(kind: str) -> Findings:
        return host.failed_calls([call for call in trace.calls if call.kind == kind])

    def found(key: str, names: tuple[str, ...]) -> Findings:
        return (finding(key, "error", launch.short_call or launch.place, "", names=names, size=size),) if names else ()

    memory = found("transfers.host-pointer", launch.on_host) + found("program.too-small", launch.too_small)
    inputs = found("program.unsent", launch.unsent)
    result = found("program.not-back", ("P",) * launch.unfetched)
    if memory:  # the copies fail because of it
        return {"memory": failed("allocate") or memory, "inputs": (), "result": ()}
    return {
        "memory": (),
        "inputs": inputs and (failed("copy") or inputs),
        "result": host.early_accesses(trace) or (result and (failed("copy") or host.why_it_stopped(trace) or result)),
    }


def what_was_graded(launch: OwnLaunch) -> Findings:
    """Returns a note on which launch we followed."""
    if launch.shape is None:
        return ()
    return (finding("program.seen", "note", launch.place, launch=launch, size=size_words(launch.shape)),)
