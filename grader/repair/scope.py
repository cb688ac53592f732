"""Decides which code is searched. Some is too large, and some has a fault that no small edit mends."""

from collections.abc import Mapping
from itertools import takewhile

from grader.cuda.python.strings import cuda_views
from grader.experiments.entries import SubmissionRunner
from grader.experiments.evidence import UNREAD, CodeEvidence, OwnLaunch, ProgramRun
from grader.repair.clues import Clues
from grader.repair.syntax.program import StudentProgram, files_in_use

# A program past one of these is not searched. A tiled kernel with its host code has about 500 nodes.
MOST_CHARACTERS = 100_000  # of the files that are compiled
MOST_DEFINITIONS = 300
MOST_NODES = 5000  # in the student's own code


def build_problems(evidence: CodeEvidence) -> set[str]:
    """Returns the kinds of diagnostic that kept the code from building."""
    return {each.kind for each in evidence.device_diagnostics + evidence.host_diagnostics if each.kind != "warning"}


def units_to_search(runner: SubmissionRunner, evidence: CodeEvidence) -> list[str]:
    """Returns the files that are compiled, or none if they are too long."""
    code, sources = runner.code, cuda_views(runner.sources)
    units = [*(() if code.is_python else code.units), *_files_with_kernels(sources, evidence)]
    return units if sum(len(sources[name]) for name in files_in_use(sources, units)) <= MOST_CHARACTERS else []


def may_be_a_slip(runner: SubmissionRunner, evidence: CodeEvidence, clues: Clues) -> bool:
    """Says whether the fault is of a kind that trials can explain."""
    own, launch = evidence.main.own, evidence.own_launch
    if "unsupported" in clues.symptoms or evidence.main.standard_skipped == "no-kernel":
        return False
    if own and launch and launch.doubt in UNREAD:
        return False
    if own and (own.computed_on == "host" or _host_code_cannot_finish(own) or _lacks_a_copy(own, launch)):
        return False
    return not (clues.real_size and runner.builds.vary_with_size)  # the build for screening fits no real size


def searchable_program(runner: SubmissionRunner, evidence: CodeEvidence, clues: Clues) -> StudentProgram | None:
    """Returns the student's code as trees, if it is worth searching."""
    code, own, units = runner.code, evidence.main.own, units_to_search(runner, evidence)
    has_run = evidence.main.as_submitted or (own and own.trace.calls)
    if not (units and has_run and may_be_a_slip(runner, evidence, clues)):
        return None
    if code.is_python and _is_pythons_fault(clues, own):  # only its strings of CUDA are searched
        return None
    never_called = () if code.entry in ("main", "program") else ("main",)
    sources, starter = cuda_views(runner.sources), cuda_views(code.starter)
    program = StudentProgram(sources, units, starter, never_called, code.size_macro, runner.side_names)
    return program if len(program.roots) <= MOST_DEFINITIONS and len(program.own_nodes) <= MOST_NODES else None


def _files_with_kernels(sources: Mapping[str, str], evidence: CodeEvidence) -> list[str]:
    """Returns the files that the kernels, or their errors, lie in."""
    places = (*evidence.kernels.values(), *(each.place for each in evidence.device_diagnostics))
    return [name for name in dict.fromkeys(place.file for place in places if place) if name in sources]


def _is_pythons_fault(clues: Clues, own: ProgramRun | None) -> bool:
    if own and any(call.misfits for call in own.trace.calls):
        return True
    return clues.suspect == "host" or (clues.suspect == "unknown" and own is not None and bool(own.trace.ending.cause))


def _host_code_cannot_finish(run: ProgramRun) -> bool:
    """Each trial of such code would take seconds. An endless kernel is stopped by its steps, and so is cheap to try."""
    is_kernel = run.kernel_run is not None and run.kernel_run.endless
    return run.trace.ending.kind in ("timed-out", "flooded", "unsupported") and not is_kernel


def _lacks_a_copy(run: ProgramRun, launch: OwnLaunch | None) -> bool:
    """Says whether the host code made no try at bringing P back from device memory. No small edit adds a copy."""
    trace, kernel = run.trace, run.kernel_run
    if trace.has_failed_work:
        return False
    if launch and launch.unfetched:
        return True
    if run.delivered or not (kernel and kernel.flawless) or trace.given_allocations:
        return False
    after_launch = takewhile(lambda call: call.kind != "launch", reversed(trace.calls))
    has_tried = any(call.copy for call in after_launch) or any(
        call.copy and call.copy.direction != "HostToDevice" for call in trace.calls
    )
    return trace.finished and not has_tried and all(each.kind == "device" for each in trace.allocations)
