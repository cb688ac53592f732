"""Scores as people type them at the prompt."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.result import Criterion
from grader.review.scores import UnclearScore, read_adjustment, read_points_off, read_scores

QUESTION = [Criterion("q", 4, 15, "review")]
CODE = [Criterion("demo", 0, 25, "review"), Criterion("threads", 14, 20, "review")]


@pytest.mark.parametrize(
    ("typed", "score", "comment"),
    [
        *((half, 7.5, "") for half in ("7.5", "7,5", "7 1/2", "7½", "7.5/15", "7.5 / 15", "7.5 out of 15", "7.5 pts")),
        *((f"12{gap}Small slip.", 12, "Small slip.") for gap in (" ", ", ", " - ", ": ", ". ", "/15 ")),
        ("7 1/2: 1 of the 2 is right", 7.5, "1 of the 2 is right"),
        ("10: 32 counts both matrices", 10, "32 counts both matrices"),
        ("10 Off by a factor of 2", 10, "Off by a factor of 2"),
        ("A", 4, ""),
        ("a The value is right.", 4, "The value is right."),
        ("a: a good try, but it is 16", 4, "a good try, but it is 16"),
        ("f on appeal", 15, "on appeal"),
    ],
)
def test_a_score_is_read_with_its_comment(typed, score, comment):
    read = read_scores(typed, QUESTION)
    assert (read.scores, read.comment or "") == ({"q": score}, comment)


@pytest.mark.parametrize(
    "typed",
    [
        *("a good try, 10", "A good try", "a Good try, 10", "f 10", "good try, 10", "fine", "1e1", "nan", "7x"),
        *("7 1/2 of it is missing", "7 1/4", "7 and a half", "7, 5", "7. 5", "7 .5", "1 2", "7:5", "7.25", "1,000"),
        *("12 or 13", "12-2", "12 - 2", "12 + 1", "10 %", "10%", "10 percent", "8/10", "8 out of 10", "8 of 10"),
        *("16", "-3", "-0", "3 off", "3 points off"),
    ],
)
def test_what_could_be_misread_is_refused(typed):
    with pytest.raises(UnclearScore):
        read_scores(typed, QUESTION)


def test_several_criteria_take_a_score_each_or_a_total():
    assert read_scores("5 20 Nearly.", CODE).scores == {"demo": 5, "threads": 20}
    assert read_scores("14", CODE).scores == read_scores("a", CODE).scores == {"demo": 0, "threads": 14}
    assert read_scores("45", CODE).scores == read_scores("f", CODE).scores == {"demo": 25, "threads": 20}
    with pytest.raises(UnclearScore, match="or 3 scores"):
        read_scores("5 5", CODE + QUESTION)


@settings(max_examples=60)
@given(st.lists(st.tuples(st.integers(0, 300), st.integers(0, 300)).map(sorted), min_size=2, max_size=5), st.data())
def test_a_total_is_shared_out_exactly(tenths, data):
    criteria = [Criterion(str(id), score / 10, top / 10, "review") for id, (score, top) in enumerate(tenths)]
    total = data.draw(st.integers(0, sum(top for _, top in tenths))) / 10
    scores = read_scores(str(total), criteria).scores
    assert sum(scores.values()) == pytest.approx(total)
    assert all(0 <= scores[criterion.id] <= criterion.max_score for criterion in criteria)


def test_a_penalty_may_have_a_minus_sign():
    assert read_points_off("-2,5 A typo.", 100) == (2.5, "A typo.")


def test_an_adjustment_needs_a_sign_a_name_and_a_reason():
    assert read_adjustment("− 2,5 Late form: Sent on day 3: see mail", 100) == (
        -2.5,
        "Late form",
        "Sent on day 3: see mail",
    )
    assert read_adjustment("+5 Bonus:Found a bug.", 100) == (5, "Bonus", "Found a bug.")
    assert read_adjustment("0 Bonus", 100) == (0, "Bonus", "")
    for typed in ("20 Copying: Same code.", "-20 Copying", "-20: Same code.", "-200 Copying: Same code.", ""):
        with pytest.raises(UnclearScore):
            read_adjustment(typed, 100)
