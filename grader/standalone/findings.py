"""The findings of a run, in words that do not speak of grading."""

from msgspec.structs import replace

from grader.checks.program import run_findings
from grader.cuda.compiler.artefacts import DeviceSide, HostSide
from grader.cuda.runtime.trace import Ending, HostRun
from grader.result import Finding
from grader.wording import finding, sentence


def findings_of(host: HostSide, code: DeviceSide, run: HostRun | None) -> tuple[Finding, ...]:
    """Returns what the compilers and the run showed. `run` is None if the program did not build."""
    findings = run_findings(host, code, run and _without_repeats(run))
    return tuple(_reworded(found, run.ending if run else None) for found in findings)


def _without_repeats(run: HostRun) -> HostRun:
    """Drops each launch that showed the same as an earlier one, so that a long timing loop is worded only once."""
    calls = {
        (call.launch, call.report.hazards, call.report.fault) if call.report else index: call
        for index, call in enumerate(run.calls)
    }
    return replace(run, calls=tuple(calls.values()))


def _reworded(found: Finding, ending: Ending | None) -> Finding:
    """Replaces the few messages that assume an assignment."""
    if found.code == "unsupported":
        return replace(found, message=sentence("run.unsupported"), hint="")
    if ending and ending.kind == "no-main":
        return finding("run.no-main", "error")
    if ending and found.code == "never-finishes":
        limit = sentence(f"endings.{ending.cause}", ending=ending) if ending.cause else ""
        ours = finding("run.kernel-stopped" if ending.fault else "run.program-stopped", "error", limit=limit)
        return replace(found, title=ours.title, message=ours.message, hint=ours.hint)
    return found
