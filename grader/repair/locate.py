"""Locates the fault in one graded part: by a repair if there is one, or else by tracing a wrong cell."""

import logging
from contextlib import ExitStack
from typing import NamedTuple

from grader.experiments.cpu_time import OutOfTime
from grader.experiments.entries import SubmissionRunner
from grader.experiments.evidence import CodeEvidence
from grader.repair.clues import read_clues
from grader.repair.records import Repair
from grader.repair.scope import build_problems, may_be_a_slip, units_to_search
from grader.repair.syntax.tree import TooComplex
from grader.repair.tracing import trace_wrong_cell
from grader.repair.typos import mend_build
from grader.result import TracedCell


class Located(NamedTuple):
    """What explains the faults of one graded part."""

    repair: Repair | None = None  # None if there was no search
    traced_cell: TracedCell | None = None  # only if no mistake was found


def locate_fault(runner: SubmissionRunner, evidence: CodeEvidence, *, may_search: bool) -> Located:
    """Searches for the mistakes, or else traces a wrong cell. Code that is right and safe is not run again.

    Nothing here bears on a score, so a failure here is logged and costs the report only its best explanation.
    """
    try:
        return _locate(runner, evidence, may_search)
    except (OutOfTime, RecursionError, TooComplex):  # the upload is too slow, or too deeply nested, to search
        return Located()
    except Exception:
        logging.getLogger(__name__).exception("The search for the line to change failed. No score depends on it.")
        return Located()


def _locate(runner: SubmissionRunner, evidence: CodeEvidence, may_search: bool) -> Located:
    if problems := build_problems(evidence):
        may_search &= problems == {"error"} and not (runner.code.is_python and evidence.host_diagnostics)
        units = units_to_search(runner, evidence) if may_search else []
        return Located(mend_build(runner, evidence, units) if units else None)
    clues = read_clues(evidence, runner.code)
    if clues is None or not may_be_a_slip(runner, evidence, clues):
        return Located()
    from grader.repair.descent import Descent  # slow to import, and right code never needs it

    with ExitStack() as cleanup:
        repair = Descent(runner, evidence, cleanup).run() if may_search else None
    is_traced = evidence.main.as_submitted and not clues.real_size and not (repair and repair.mistakes)
    return Located(repair, trace_wrong_cell(runner, clues) if is_traced else None)
