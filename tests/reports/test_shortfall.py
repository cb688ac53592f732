"""Lost and open points add up to what a score lacks, whatever the rounding, decisions and penalties."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from reports import examples

from grader.reports.shortfall import headline, shortfall_of
from grader.result import Adjustment, Cost, Criterion, Decision, Finding
from grader.totals import rounded, section_of, status_of, totalled

HUNDREDTHS = st.integers(0, 3000).map(lambda count: count / 100)


def result_of(criteria, costs, penalties=()):
    findings = tuple(Finding("leak", "error", "", title=f"mistake {n}", costs=own) for n, own in enumerate(costs))
    adjustments = tuple(Adjustment("late", "Late", -points) for points in penalties)
    sections = tuple(section_of(criterion.id, "", [criterion]) for criterion in criteria)
    return totalled(examples.result(sections=sections, findings=findings, adjustments=adjustments))


@st.composite
def graded(draw, with_people):
    """Criteria of equal items, whose losses go to any of four findings and are rounded as grading rounds them."""
    criteria, costs = [], [[] for _ in range(4)]
    for id in "abc":
        worth = draw(HUNDREDTHS if with_people else st.integers(5, 30))
        blamed = draw(st.lists(st.sampled_from([None, 0, 1, 2, 3]), min_size=1, max_size=9))
        for finding in set(blamed) - {None}:
            costs[finding].append(Cost(id, rounded(worth * blamed.count(finding) / len(blamed))))
        score = rounded(worth * blamed.count(None) / len(blamed))
        fate = draw(st.sampled_from(["final", "review", "decided"])) if with_people else "final"
        decision = Decision(min(worth, draw(HUNDREDTHS)), score) if fate == "decided" else None
        score = decision.score if decision else score
        status = "review" if fate == "review" else status_of(score, worth)
        criteria.append(Criterion(id, score, worth, status, decision=decision))
    return result_of(criteria, map(tuple, costs), draw(st.lists(HUNDREDTHS, max_size=2)) if with_people else ())


@given(graded(with_people=True))
def test_lost_and_open_points_sum_to_the_shortfall(result):
    shortfall = shortfall_of(result)
    assert shortfall.lost_points + shortfall.open_points == pytest.approx(result.max_score - result.score)
    in_review = [criterion for criterion in result.criteria.values() if criterion.status == "review"]
    assert shortfall.open_points == pytest.approx(sum(c.max_score - c.score for c in in_review))
    # The total is made to fit by one last line, which must hide no more than rounding can explain.
    assert all(abs(loss.points) <= 0.35 for loss in shortfall.lost if loss.title.startswith("Rounding"))


@given(graded(with_people=False))
def test_the_findings_alone_account_for_a_score_that_no_person_touched(result):
    costs = sum(cost.points for finding in result.findings for cost in finding.costs)
    assert costs == pytest.approx(result.max_score - result.score)
    assert all(loss.finding for loss in shortfall_of(result).lost)


def test_a_penalty_larger_than_the_score_is_partly_given_back():
    result = result_of([Criterion("a", 4, 10, "partial")], [(Cost("a", 6),)], penalties=[7])
    assert [(loss.points, loss.title) for loss in shortfall_of(result).lost] == [
        (7, "Late"),
        (6, "mistake 0"),
        (-3, "Given back, since no score is below zero"),
    ]


@pytest.mark.parametrize(
    ("lost", "open", "said"),
    [
        (0.0, 0.0, "No points are lost."),
        (1.0, 0.0, "1 point is lost."),
        (0.0, 10.0, "10 points await a person."),
        (10.0, 1.0, "10 points are lost, and 1 awaits a person."),
    ],
)
def test_the_headline(lost, open, said):
    result = result_of([Criterion("a", 20 - lost, 20, "partial"), Criterion("b", 20 - open, 20, "review")], [])
    assert headline(shortfall_of(result), result) == said
