"""Locates the fault in one graded part: by a repair if there is one, or else by tracing a wrong cell."""

import logging
from collections.abc import Mapping

from grader.cuda.python.strings import cuda_views
from grader.experiments.cpu_time import OutOfTime
from grader.experiments.entries import SubmissionRunner
from grader.experiments.evidence import UNREAD, CodeEvidence, ProgramRun
from grader.repair.clues import Clues, read_clues
from grader.repair.records import Repair
from grader.repair.search import EditSearch
from grader.repair.syntax.program import StudentProgram, files_in_use
from grader.repair.syntax.tree import TooComplex
from grader.repair.tracing import trace_wrong_cell
from grader.repair.typos import mend_build
from grader.result import TracedCell

# A program past one of these is not searched. A tiled kernel with its host code has about 500 nodes.
MOST_CHARACTERS = 100_000  # of the files that are compiled
MOST_DEFINITIONS = 300
MOST_NODES = 5000  # in the student's own code


def locate_fault(runner: SubmissionRunner, evidence: CodeEvidence, *, may_search: bool) -> Repair | TracedCell | None:
    """Returns a repair, or else a traced cell, or None. Code that is right and safe is not run again.

    Nothing here bears on a score, so a failure here is logged and costs the report only its best explanation.
    """
    try:
        return _locate(runner, evidence, may_search)
    except (OutOfTime, RecursionError, TooComplex):  # the upload is too slow, or too deeply nested, to search
        return None
    except Exception:
        logging.getLogger(__name__).exception("The search for the line to change failed. No score depends on it.")
        return None


def _locate(runner: SubmissionRunner, evidence: CodeEvidence, may_search: bool) -> Repair | TracedCell | None:
    code, sources, own = runner.code, cuda_views(runner.sources), evidence.main.own
    units = [*(() if code.is_python else code.units), *_files_with_kernels(sources, evidence)]
    may_search &= sum(len(sources[name]) for name in files_in_use(sources, units)) <= MOST_CHARACTERS
    if problems := {each.kind for each in evidence.device_diagnostics + evidence.host_diagnostics} - {"warning"}:
        may_search &= not (code.is_python and evidence.host_diagnostics)
        return mend_build(runner, evidence, units) if may_search and problems == {"error"} else None
    clues = read_clues(evidence, code)
    if clues is None or "unsupported" in clues.symptoms or evidence.main.standard_skipped == "no-kernel":
        return None
    if (launch := evidence.own_launch) and own:
        lacks_a_copy = launch.unfetched and not own.trace.has_failed_work  # which no small edit adds
        if launch.doubt in UNREAD or lacks_a_copy:
            return None
    if own and (own.computed_on == "host" or _host_code_cannot_finish(own)):
        return None
    if clues.real_size and runner.builds.vary_with_size:  # the build that an edit is screened in fits no real size
        return None
    may_search &= not (code.is_python and _is_pythons_fault(clues, own))  # only its strings of CUDA are searched
    if may_search and (evidence.main.as_submitted or (own and own.trace.calls)):
        never_called = () if code.entry in ("main", "program") else ("main",)
        starter = cuda_views(code.starter)
        program = StudentProgram(sources, units, starter, never_called, code.size_macro, runner.side_names)
        is_small = len(program.roots) <= MOST_DEFINITIONS and len(program.own_nodes) <= MOST_NODES
        if is_small and (repair := EditSearch(runner, program, clues).run()):
            return repair
    return trace_wrong_cell(runner, clues) if evidence.main.as_submitted and not clues.real_size else None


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
