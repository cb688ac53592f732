import csv
import io

import pytest
from reports import examples

from grader.reports import summarise
from grader.reports.spreadsheet import grades_csv

CRITERIA = ["demo", "thread_ids", "q1", "q2"]


def written(*results):
    return grades_csv(map(summarise, results), CRITERIA).encode()


def read(data, encoding="utf-8"):
    return list(csv.DictReader(io.StringIO(data.decode(encoding), newline="")))


def test_a_row_a_student_and_no_zero_for_our_failure():
    assert written(examples.result(), examples.grader_error()).decode().splitlines() == [
        "student,score,max_score,status,demo,thread_ids,q1,q2,adjustment_late",
        "middling,42.5,80,review,25,10,12,0,-4.5",
        "unlucky,,80,grader_error,,,,,",
    ]


@pytest.mark.parametrize(
    ("student", "cell"),
    [
        *[(text, f"'{text}") for text in ("=1+1", "+1", "-1", "@SUM(A1)", "\tx", " =1")],
        ("\r=1", "'\\r=1"),
        ("a;=1", "a;'=1"),
        ('first-last, "2"', 'first-last, "2"'),
    ],
)
def test_text_stays_text(student, cell):
    assert read(written(examples.result(student)))[0]["student"] == cell


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_accents_suit_both_a_spreadsheet_and_a_script(encoding):
    data = written(examples.result("résumé"))
    assert data.startswith(b"\xef\xbb\xbfstudent,score,max_score,status,")
    [row] = read(data, encoding)
    assert (row["student"], row["score"]) == ("résumé", "42.5")


def test_a_row_adds_up_even_when_penalties_exceed_the_score_and_names_come_last():
    penalties = (examples.Adjustment("late", "Late", -45), *[examples.Adjustment("fix", "A typo", -2)] * 2)
    floored = examples.totalled(examples.result("floored", student_name="=Late", adjustments=penalties))
    rows = read(written(floored, examples.result(adjustments=(), score=47)))
    assert list(rows[0])[-4:] == ["adjustment_fix", "adjustment_floor", "adjustment_late", "student_name"]
    assert [row["student_name"] for row in rows] == ["'=Late", ""]
    assert [sum(map(float, list(row.values())[4:-1])) for row in rows] == [0, 47]
