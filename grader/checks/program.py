"""Gives the findings of one run of a person's own program, where there is no expected output and no score."""

from grader.checks.assessment import Findings
from grader.checks.findings import host
from grader.checks.findings.compiler import build_errors, unsupported_in_build
from grader.checks.findings.hazards import fault_finding, hazard_findings
from grader.checks.scoring import merge_findings
from grader.cuda.compiler.artefacts import DeviceSide, HostSide
from grader.cuda.runtime.trace import HostRun
from grader.experiments.evidence import HostTrace


def run_findings(host_side: HostSide, code: DeviceSide, run: HostRun | None) -> Findings:
    """Returns the compile errors, hazards and failing calls of a program. `run` is None if it did not build."""
    findings = build_errors(code.diagnostics, "device") + build_errors(host_side.diagnostics, "host")
    findings += unsupported_in_build(code.diagnostics + host_side.diagnostics)
    if run is None:
        return merge_findings(findings)
    has_fault = False
    for call in run.calls:
        if call.launch and call.report:
            grid, block = call.launch.grid, call.launch.block
            findings += hazard_findings(call.report.hazards, grid, block, size="", right=False)
            findings += (fault_finding(call.report.fault, grid, block, size=""),) if call.report.fault else ()
            has_fault |= call.report.fault is not None
    trace = HostTrace(run.ending, run.calls, run.allocations, run.early_accesses)
    stopped = () if has_fault and run.ending.kind != "crashed" else host.why_it_stopped(trace)
    bad_frees = any(call.kind == "free" and call.error for call in run.calls)
    leaks = host.leaks(trace) if run.ending.kind == "returned" and not bad_frees else ()
    return merge_findings((*findings, *stopped, *host.failed_calls(run.calls), *host.early_accesses(trace), *leaks))
