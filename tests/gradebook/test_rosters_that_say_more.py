"""GitHub Classroom's roster names the repositories, and Moodle's worksheet times the uploads."""

import csv
from datetime import datetime

import msgspec
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from support import mmgrade, write_files

from grader.intake import Upload
from grader.intake.roster.github_classroom import with_repository_owners
from grader.intake.roster.moodle_times import with_worksheet_times
from grader.intake.roster.students import Roster, RosterEntry, read_roster
from grader.rubric.late import LatePolicy

LATE = {"due": "2025-02-13 23:59", "timezone": "America/Chicago", "per_day": "1 point"}
RUBRIC = "format: 1\nname: w\nextends: tiling-worksheet\nquestions: {b: null, c: null, d: null, d_reason: null}\n"
CLASSROOM = """\
"identifier","github_username","github_id","name"
"one@example.edu","Dashed-User","11","Has Dashes"
"two@example.edu","user","12",""
"three@example.edu","","",""
"""
BOOK = "Student,ID,SIS Login ID,W (1)\nPoints Possible,,,5\nHas Dashes,7,one,{}\nSays Nothing,8,two,{}\n"
WORKSHEET = """\
Identifier,Full name,Status,Grade,Maximum grade,Last modified (submission),Last modified (grade)
Participant 1,On Time,Submitted for grading,,5.00,"Thursday, 13 February 2025, 11:59 PM",-
Participant 2,Is Late,Submitted for grading,,5.00,"Saturday, 15 February 2025, 12:00 AM",-
Participant 3,Has Longer,Submitted for grading - Extension granted until: Monday,,5.00,"Friday, 14 February 2025, 9:00 AM",-
"""  # noqa: E501


def roster(tmp_path, text):
    return read_roster(write_files(tmp_path, {"roster.csv": text}) / "roster.csv")


def graded(tmp_path, folders, roster, rubric=RUBRIC):
    write_files(tmp_path, {f"in/{folder}/answers.txt": "a) 1024\n" for folder in folders})
    write_files(tmp_path, {"rubric.yaml": rubric, "roster.csv": roster})
    options = ("--rubric", "rubric.yaml", "--roster", "roster.csv", "--jobs", 1)
    run = mmgrade("grade", "in", "--out", "out", *options, cwd=tmp_path)
    assert run.returncode == 0, run.stderr
    with (tmp_path / "out/grades.csv").open(encoding="utf-8-sig") as table:
        return {row["student"]: row["score"] for row in csv.DictReader(table)}, run.stdout


def test_from_github_classroom_to_a_gradebook(tmp_path):
    scores, said = graded(tmp_path, ["mp-1-dashed-user", "mp-1-user", "mp-1-unlinked-user"], CLASSROOM)
    assert list(scores) == ["mp-1-unlinked-user", "one@example.edu", "two@example.edu"]
    assert "Did not submit: three@example.edu\n" in said and "all the same: mp-1-unlinked-user." in said
    write_files(tmp_path, {"book.csv": BOOK.format("", "")})
    mmgrade("export", "out", "--gradebook", "book.csv", "--out", "book.csv", cwd=tmp_path)
    assert (tmp_path / "book.csv").read_text() == BOOK.format(5, 5)


def owners(folders, people, graded_before=()):
    return with_repository_owners([Upload(folder, ()) for folder in folders], people, graded_before)


def test_a_repository_that_was_graded_under_its_own_name_keeps_it(tmp_path):
    [kept, new] = owners(["mp1-user", "mp1-dashed-user"], roster(tmp_path, CLASSROOM), {"mp1-user"})
    assert (kept.student, kept.origin, new.student) == ("mp1-user", "github:two@example.edu", "one@example.edu")


def test_each_member_of_a_team_gets_its_repository(tmp_path):
    people = roster(tmp_path, "identifier,github_username,group_name\na,ua,Équipe No. 1\nb,ub,Équipe No. 1\nc,uc\n")
    uploads = owners(["mp1-equipe-no-1", "mp1-other-team"], people)
    assert [(upload.student, len(upload.notes)) for upload in uploads] == [("a", 1), ("b", 1), ("mp1-other-team", 0)]
    assert people.absent(uploads) == ("c",)


def test_classroom_s_table_of_grades_serves_as_a_roster(tmp_path):
    rows = "assignment_name,assignment_url,starter_code_url,github_username,roster_identifier,student_repository_name\n"
    people = roster(tmp_path, rows + "lab 1,,,ua,a,lab-1-ua\nlab 1,,,ub,,lab-1-ub\n")
    assert [upload.student for upload in owners(["lab-1-ua", "lab-1-ub"], people)] == ["a", "ub"]


DASHED = st.lists(st.sampled_from("ab1"), min_size=1, max_size=3).map("-".join)


@given(DASHED, st.lists(DASHED, min_size=1, max_size=6, unique=True), st.data())
def test_no_repository_goes_to_another_student(assignment, users, data):
    present = data.draw(st.lists(st.sampled_from(users), min_size=1, unique=True))
    assume(not any(f"{assignment}-{user}" in users for user in present))
    people = Roster(RosterEntry((f"id {user}",), github_user=user) for user in users)
    uploads = owners([f"{assignment}-{user}" for user in present], people)
    assert len(uploads) == len(present)
    assert all(not upload.origin or upload.aliases[-1] == f"{assignment}-{upload.student[3:]}" for upload in uploads)


def test_moodle_s_worksheet_gives_the_times(tmp_path):
    folders = [f"{name}_assignsubmission_file" for name in ("On Time_1", "Is Late_2", "Has Longer_3")]
    scores, said = graded(tmp_path, folders, WORKSHEET, RUBRIC + f"late: {LATE}")
    assert scores == {"1": "5", "2": "3", "3": "5"}
    assert "Moodle gives 3 (Has Longer) another due date" in said


def timed(people, number, name, **keys):
    upload = Upload(number, (), name, origin="moodle:label")
    [upload], warnings = with_worksheet_times([upload], people, msgspec.convert(LATE | keys, LatePolicy))
    return upload.submitted_at, " ".join(warnings)


@pytest.mark.parametrize("spelled", ["Saturday, February 15, 2025, 12:00 AM", "15 Feb 2025, 00:00", "2/15/2025 0:00"])
def test_times_as_sites_and_spreadsheets_spell_them(tmp_path, spelled):
    people = roster(tmp_path, WORKSHEET.replace("Saturday, 15 February 2025, 12:00 AM", spelled))
    assert timed(people, "2", "Is Late") == (datetime(2025, 2, 15), "")


def test_a_time_is_never_guessed_or_taken_from_another_row(tmp_path):
    people = roster(tmp_path, WORKSHEET.replace("Saturday, 15 February 2025, 12:00 AM", "02/03/2025 10:00"))
    time, warning = timed(people, "2", "Is Late")
    assert time is None and "03 February or 02 March" in warning
    assert timed(people, "1", "Group Seven") == (None, "")
    assert timed(people, "1", "Participant")[0] == datetime(2025, 2, 13, 23, 59)
    assert timed(people, "3", "Has Longer", extensions={"3": "1 day"}) == (datetime(2025, 2, 14, 9), "")


def test_a_moodle_group_is_found_by_its_name_and_an_override_by_its_date(tmp_path):
    rows = ["Identifier,Group,Due date,Grade,Last modified (submission)"]
    rows += [f"Participant {n},{group},{due},,2025-02-1{n} 10:00" for n, (group, due) in enumerate(("Ax", "Bx", "Cy"))]
    people = roster(tmp_path, "\n".join(rows))
    assert timed(people, "0", "B") == (datetime(2025, 2, 11, 10), "")
    assert timed(people, "7", "C")[0] is None
