"""The findings of a single run of the student's own program, where there is no expected output and no score."""

from grader.checks import host
from grader.checks.compiling import build_errors, build_lacks
from grader.checks.hazards import fault_finding, hazard_findings
from grader.checks.marks import Findings
from grader.checks.scoring import folded
from grader.cuda.compiler.artefacts import DeviceSide, HostSide
from grader.cuda.runtime.trace import HostRun
from grader.experiments.evidence import Trace


def run_findings(host_side: HostSide, code: DeviceSide, run: HostRun | None) -> Findings:
    findings = build_errors(code.diagnostics, "device") + build_errors(host_side.diagnostics, "host")
    findings += build_lacks(code.diagnostics + host_side.diagnostics)
    if run is None:
        return folded(findings)
    has_fault = False
    for call in run.calls:
        if call.launch and call.report:
            grid, block = call.launch.grid, call.launch.block
            findings += hazard_findings(call.report.hazards, grid, block, size="", right=False)
            findings += (fault_finding(call.report.fault, grid, block, size=""),) if call.report.fault else ()
            has_fault |= call.report.fault is not None
    trace = Trace(run.ending, run.calls, run.allocations, run.early_accesses, {}, finished=True)
    stopped = () if has_fault and run.ending.kind != "crashed" else host.why_it_stopped(trace)
    bad_frees = any(call.kind == "free" and call.error for call in run.calls)
    leaks = host.leaks(trace) if run.ending.kind == "returned" and not bad_frees else ()
    return folded((*findings, *stopped, *host.failed_calls(run.calls), *host.early_accesses(trace), *leaks))
