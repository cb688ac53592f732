"""Gives `run` the findings that `check` has on some code, by the same steps."""

from grader.checks.assessment import Findings
from grader.checks.scoring import merge_findings
from grader.experiments.entries import SubmissionRunner
from grader.experiments.evidence import CodeEvidence
from grader.grading import judge_code
from grader.repair.locate import locate_fault
from grader.repair.records import Repair
from grader.rubric.criteria import Criteria, ThreadIds, ThreadWeights, Weighted
from grader.rubric.schema import GradedPart, Rubric

# No points are shown. These only make each fault an error, and put a wrong output first.
_CRITERIA = Criteria(demo=Weighted(points=5), thread_ids=ThreadIds(points=4, items=ThreadWeights(1, 1, 1, 1)))


def explain(runner: SubmissionRunner, rubric: Rubric, evidence: CodeEvidence) -> tuple[Repair | None, Findings]:
    """Seeks the line to change if the rubric allows, and words the evidence. It may use up the runner's time."""
    repair = locate_fault(runner, evidence, may_search=rubric.check_finds_line).repair
    part = GradedPart(code=runner.code, criteria=_CRITERIA)
    judged = judge_code("", part, evidence, repair, rubric.advice, review_reason="", shows_counts=False)
    return repair, merge_findings(judged.findings)
