"""Labelled answers, all held to one standard.

No final mark in any set is wrong. The shares are counted over pools: that of unclear answers over every set, and that
of labelled scores over every ordinary set. A set that is misleading, or hard on purpose, says so on its first line.
"""

from collections import Counter
from functools import cache

import pytest
from answering import LABELLED_SETS, ORDINARY_SETS, labelled_marks
from cases import cases
from support import ROOT, labelled, mmgrade


@cache
def compared(name):
    """The set's wrong final marks, and its counts."""
    misses, tally = [], Counter()
    for case, marked in labelled_marks(name):
        criteria = {id: {"score": c.score, "max_score": c.max_score, "status": c.status} for id, c in marked.items()}
        misses += [(miss, case.get("text")) for miss in cases.answer_misses(case, criteria, tally)]
    return misses, tally


def pooled(names):
    tally = sum((compared(name)[1] for name in names), Counter())
    print(len(names), "sets:", dict(tally))  # the figures of docs/measurements.md
    return tally


@pytest.mark.parametrize("name", LABELLED_SETS)
def test_no_final_mark_is_wrong(name):
    assert compared(name)[0] == []


def test_unclear_answers_go_to_review():
    tally = pooled(LABELLED_SETS)
    assert tally["sent to review"] >= 0.85 * tally["unclear"]


def test_ordinary_answers_get_their_labelled_scores():
    tally = pooled(ORDINARY_SETS)
    assert tally["scored as labelled"] >= 0.9 * tally["clear"]


@pytest.mark.parametrize("name", ["mp1-answers", "worksheet-answers"])
def test_the_sets_that_the_command_is_compared_on_meet_the_shares_alone(name):
    _, tally = compared(name)
    assert tally["scored as labelled"] >= 0.9 * tally["clear"]
    assert tally["sent to review"] >= 0.85 * tally["unclear"]


def test_the_hard_prose_gets_its_scores_statuses_and_findings():
    for case, marked in labelled_marks("mp1-prose"):
        is_open = any(criterion.status == "review" for criterion in marked.values())
        assert case.get("status") in (None, "review" if is_open else "graded"), case["id"]
        assert all(marked[id].score == marked[id].max_score for id in case.get("expect", ())), case["id"]


def test_the_worksheets_through_the_command(tmp_path):
    cases.write(labelled("worksheet-answers"), tmp_path / "class")
    done = mmgrade("grade", tmp_path / "class", "--rubric", "tiling-worksheet", "--out", tmp_path / "out", cwd=ROOT)
    assert done.returncode == 0, done.stderr
    assert cases.compare(labelled("worksheet-answers"), tmp_path / "out", findings=False)
