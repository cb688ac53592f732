"""Findings for what we could not run. Such code goes to review, since the lack is ours."""

from collections.abc import Iterator
from math import prod

from grader.checks.assessment import Findings
from grader.checks.findings import host, kernel
from grader.checks.findings.compiler import unsupported_in_build
from grader.checks.findings.phrases import size_words
from grader.experiments.evidence import CodeEvidence, KernelRun, RunsAtSize
from grader.result import Finding
from grader.wording import finding, sentence

_VAST_LAUNCH = 2**16  # threads
_SPARE_THREADS = 8  # for each cell of P


def unsupported_features(evidence: CodeEvidence) -> Findings:
    """Returns all that the submission does and the grader lacks, in the builds and in the runs."""
    found = unsupported_in_build(evidence.host_diagnostics + evidence.device_diagnostics)
    for runs in (evidence.main, *(demo.runs for demo in evidence.demos if not demo.hidden), *evidence.sweep):
        found += _unsupported_in(runs, evidence)
    # A program can choose the name and the line by its input, and so spell out a hidden one.
    if any(_unsupported_in(demo.runs, evidence) for demo in evidence.demos if demo.hidden):
        found += (finding("build.unsupported", "warning", what=sentence("criteria.lack-on-hidden-input")),)
    return found


def _unsupported_in(runs: RunsAtSize, evidence: CodeEvidence) -> Findings:
    faults = [
        found for run in (runs.own_kernel, runs.standard) if run and run.fault for found in kernel.why_unsafe(run)
    ]
    host_run = runs.own or runs.stub
    endings = host.why_it_stopped(host_run.trace) if host_run and not faults else ()
    too_large = _grid_too_large(runs, evidence.main.standard)
    return tuple(found for found in (*faults, *endings, *too_large) if found.code == "unsupported")


def _grid_too_large(runs: RunsAtSize, standard: KernelRun | None) -> Iterator[Finding]:
    """Yields a finding if we stopped a vast launch of a kernel that does end on a grid that just covers P."""
    own = runs.own_kernel
    if runs.own and own and own.endless and standard and not standard.endless:
        threads, cells = prod(own.geometry.grid + own.geometry.block), runs.shape[0] * runs.shape[2]
        if threads >= max(_VAST_LAUNCH, _SPARE_THREADS * cells):
            place, size = runs.own.trace.launches[0].place, size_words(runs.shape)
            yield finding("host.grid-too-large", "warning", place, size=size, threads=threads, cells=cells)
