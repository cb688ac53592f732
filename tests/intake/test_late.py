"""A late policy as people type it, and what it costs."""

from datetime import UTC, datetime, timedelta

import msgspec
import pytest
import yaml

from grader.intake import Upload, late_adjustment, late_warnings
from grader.rubric.late import LatePolicy

DUE = datetime(2025, 2, 14, 5, 59, 59, tzinfo=UTC)  # the end of 13 February in Chicago


def policy(text="", **settings):
    usual = {"due": "2025-02-13", "timezone": "America/Chicago", "per_day": "10%"}
    return msgspec.convert(usual | (yaml.safe_load(text) or {}) | settings, LatePolicy)


def cost(rules, score=80, student="ada", **facts):
    line = late_adjustment(Upload(student, (), **facts), rules, score, 100)
    return None if line is None else -line.points


@pytest.mark.parametrize(
    "due",
    [
        "2025-02-13",
        "2025-02-13 23:59",
        "2025-02-13 23:59:59",
        "2025-02-14T05:59:59Z",
        "2025/2/13 11:59 pm",
        "13 February 2025",
        "Thu, Feb 13th, 2025 at 11:59PM",
        "13.02.2025 23:59",
        "2/13/2025",
        "2025-02-14 07:59 UTC+2",
        "2025-02-13 23:59 -06:00",
    ],
)
def test_dates_as_people_type_them(due):
    rules = policy(f"due: {due}")
    assert rules.deadline() == DUE
    assert msgspec.json.decode(msgspec.json.encode(rules), type=LatePolicy) == rules


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("due: 02/03/2025", "03 February or 02 March"),
        ("due: Feb 13", "year"),
        ("due: 13/2/25", "year"),
        ("due: 2025-02-13 23:59 CST", "several time zones"),
        ("due: 2025-02-13 midnight", "not a date"),
        ("due: 2025-02-30 10:00", "not a date"),
        ("due: 45701", "not a date"),
        ("timezone: ''", "time zone is not known"),
        ("timezone: EST", "not a time zone"),
        ("timezone: America/Urbana", "not a time zone"),
        ("grace: 15", "15 minutes"),
        ("per_day: 0.1", "10% or 0.1 points"),
        ("per_day: -5", "not a penalty"),
        ("per_day: 0", "needs a penalty"),
        ("extensions: {ada: 2}", "extensions.ada: 2 needs a unit"),
        ("extensions: {ada: 1 day, Ada: 2 days}", "twice"),
    ],
)
def test_a_bad_policy_names_the_cause(text, cause):
    with pytest.raises(msgspec.ValidationError, match=cause):
        policy(text)


@pytest.mark.parametrize(
    ("after", "settings", "points"),
    [
        (timedelta(microseconds=900), {}, None),
        (timedelta(seconds=1), {}, 10),
        (timedelta(days=1), {}, 10),
        (timedelta(days=1, seconds=1), {}, 20),
        (timedelta(minutes=90), {"grace": "1 h 30 min"}, None),
        (timedelta(days=3), {"per_day": "2,5 points"}, 7.5),
        (timedelta(days=3), {"percent_of": "score"}, 24),
        (timedelta(days=9), {"cap": "50%"}, 50),
        (timedelta(days=9), {}, 80),
        (timedelta(days=2), {"extensions": {"ADA": "2 days"}}, None),
        (timedelta(days=2), {"extensions": {"ada": "2025-02-14"}}, 10),
        (timedelta(days=2), {"extensions": {"bob": "2 days"}}, 20),
        (timedelta(days=2), {"submitted": {"ada": "2025-02-13 9am"}}, None),
    ],
)
def test_penalties(after, settings, points):
    assert cost(policy(**settings), submitted_at=DUE + after) == points


def test_a_time_with_no_zone_is_the_course_s():
    assert cost(policy(), submitted_at=datetime(2025, 2, 13, 23, 30)) is None
    assert cost(policy(), submitted_at=datetime(2025, 2, 14, 0, 30)) == 10


def test_the_day_that_the_clocks_go_back_is_one_day():
    assert cost(policy(due="2025-11-01"), submitted_at=datetime(2025, 11, 3, 5, 30, tzinfo=UTC)) == 10


def test_no_time_is_never_guessed():
    assert cost(policy(), marked_late=False) is None
    assert cost(policy(flat=15), marked_late=True) == 15
    unjudged = [Upload("plain", ()), Upload("12", (), marked_late=True)]
    rules = policy("{flat: 15, extensions: {12: 1 day, typo: 1 day}}")
    for upload in unjudged:
        line = late_adjustment(upload, rules, 80, 100)
        assert line.points == 0 and "No penalty" in line.reason
    unknown, untimed, extended = late_warnings(unjudged, rules)
    assert "names typo," in unknown and "(plain)" in untimed and "(12)" in extended and "extension" in extended


def test_a_warning_offers_only_the_remedies_that_would_work():
    def remedies(rules, *uploads):
        [warning] = late_warnings(uploads, rules)
        return [each for each in ("late.submitted", "late.flat", "--roster") if each in warning]

    marked, moodle = Upload("12", (), marked_late=True), Upload("1", (), origin="moodle:one")
    assert remedies(policy(), marked) == ["late.submitted", "late.flat"]
    assert remedies(policy("{flat: 15, extensions: {12: 1 day}}"), marked) == ["late.submitted"]
    assert remedies(policy(), moodle) == ["late.submitted", "--roster"]
    assert remedies(policy(), moodle, Upload("2", (), submitted_at=datetime(2025, 1, 1))) == ["late.submitted"]
