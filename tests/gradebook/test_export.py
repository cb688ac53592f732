"""`mmgrade export` fills in one column, and every other cell that it keeps stays as it was."""

import csv
import io
import shutil
import zipfile

import msgspec
import pytest
from support import mmgrade, write_files
from typer.testing import CliRunner

from grader.cli.app import app
from grader.errors import UsageError
from grader.gradebook import export_grades
from grader.result import DeviceUsed, Result


def write_result(folder, student, score, status="graded", **fields):
    device = DeviceUsed("cpu", "CPU")
    result = Result(
        student=student, assignment="mp1.1", device=device, status=status, score=score, max_score=100, **fields
    )
    write_files(folder / student, {"result.json": msgspec.json.encode(result), "report.html": f"report of {student}"})


@pytest.fixture
def grades(tmp_path):
    return tmp_path / "grades"


@pytest.fixture
def export(tmp_path, grades):
    """Gives the filled-in file and the warnings."""

    def export(book, *options, encoding="utf-8"):
        write_files(tmp_path, {"in.csv": book.encode(encoding)})
        arguments = ["export", grades, "--gradebook", tmp_path / "in.csv", "--out", tmp_path / "out.csv", *options]
        ran = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert ran.exit_code == 0, ran.output
        return (tmp_path / "out.csv").read_bytes().decode(encoding), ran.stderr

    return export


CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),MP1 (12345),Current Score (2025)
,,,,,,Manual Posting,
    Points Possible,,,,,10.00,100.00,(read only)
"Märks, Full",101,00001,full,"A and
B",9.50,{},95.00
"Marks, Some",102,00002,some,A,,{},
"Open, Still",103,00003,open,A,,,
"Error, Grader",104,00004,error,A,,,
"Excused, Was",105,00005,excused,A,,EX,
"Absent, Is",106,00006,absent,A,,,
"""


def for_canvas(book):
    """The gradebook without the other assignment and the total."""
    rows = csv.reader(io.StringIO(book))
    csv.writer(kept := io.StringIO(), lineterminator="\n").writerows([*row[:5], row[6]] for row in rows)
    return kept.getvalue()


def canvas_class(grades):
    for student, score, status in [
        ("101", 100, "graded"),
        ("102", 87.5, "graded"),
        ("103", 65, "review"),
        ("104", None, "grader_error"),
        ("105", 50, "graded"),
        ("999", 70, "graded"),
    ]:
        write_result(grades, student, score, status, origin=f"canvas:name_{student}_9{student}_")


GROUPS = "name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id\n"


def test_each_member_of_a_canvas_group_gets_its_grade(tmp_path, grades, export):
    for student, score in [("1", 90), ("4", 70), ("5", 60)]:
        write_result(grades, student, score, origin=f"canvas:team_{student}_9{student}_lab.cu")
    members = [
        "A,1,,,,Red 1",
        "B,,s2,,,Red\xa01",
        "C,,,U3,,Red 1",
        "D,4,,,,Blue",
        "E,5,,,,Blue",
        "F,6,,,,Blue",
        "G,7,,,,",
    ]
    write_files(tmp_path, {"groups.csv": GROUPS + "\n".join([*members, "Dropped,8,,,,Red 1"])})
    book = "Student,ID,SIS User ID,SIS Login ID,MP1 (12)\nPoints Possible,,,,100\n"
    book += "".join(f"P{n},{n},s{n},u{n},{{}}\n" for n in range(1, 8))
    filled, warnings = export(book.format(*[""] * 7), "--groups", tmp_path / "groups.csv")
    assert filled == book.format(90, 90, 90, 70, 60, "", "")
    assert "6 (P6): Blue" in warnings
    assert "line 9: Dropped" in warnings


@pytest.mark.parametrize(
    ("groups", "cause"), [("id,team\n101,a", "group_name"), (GROUPS + "A,101,,,,Red\nA,101,,,,Blue", "two groups")]
)
def test_an_unclear_file_of_groups_is_refused(tmp_path, grades, groups, cause):
    canvas_class(grades)
    write_files(tmp_path, {"in.csv": CANVAS.format("", ""), "groups.csv": groups})
    with pytest.raises(UsageError, match=cause):
        export_grades(grades, tmp_path / "in.csv", tmp_path / "out.csv", groups=tmp_path / "groups.csv")


def test_canvas_through_the_real_command(tmp_path, grades):
    canvas_class(grades)
    write_files(tmp_path, {"in.csv": CANVAS.format("", "")})
    ran = mmgrade("export", "grades", "--gradebook", "in.csv", "--out", "out.csv", "--reports", "r.zip", cwd=tmp_path)
    assert ran.returncode == 0
    assert (tmp_path / "out.csv").read_text() == for_canvas(CANVAS.format("100", "87.5"))
    assert "2 grades under MP1 (12345)" in ran.stdout
    warnings = ran.stderr.split("Warning: ")
    for cause, student in [
        ("review", "103"),
        ("failed", "104"),
        ("Excused", "105"),
        ("upload, so", "106"),
        ("row", "999"),
    ]:
        assert any(cause in warning and student in warning for warning in warnings)
    with zipfile.ZipFile(tmp_path / "r.zip") as bundle:
        assert bundle.read("name_102_9102_report.html").endswith(b"report of 102")
        assert not any("103" in name for name in bundle.namelist())


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8-sig", "\r\n"), ("cp1252", "\r"), ("utf-16", "\n")])
def test_encoding_line_ends_and_decimal_commas_stay(grades, export, encoding, line_end):
    canvas_class(grades)
    book, kept = (
        text.replace(",", ";").replace(".", ",").replace("\n", line_end) for text in (CANVAS, for_canvas(CANVAS))
    )
    assert export(book.format("", '""'), encoding=encoding)[0] == kept.format("100", '"87,5"')


def test_a_translated_canvas_gradebook_whose_ids_a_spreadsheet_changed(grades, export):
    canvas_class(grades)
    book = CANVAS.replace("Points Possible", "Mögliche Punkte").replace("100.00", "20.00").replace(",101,", ",101.0,")
    filled, warnings = export(book.format("", ""), "--column", "MP1", "--scale")
    assert filled == for_canvas(book).format("20", "17.5")
    assert "Punkte" not in warnings


def test_an_earlier_grade_is_replaced_and_listed(grades, export):
    canvas_class(grades)
    filled, warnings = export(CANVAS.format("100.00", "80.00"), "--column", "mp1")
    assert filled == for_canvas(CANVAS).format("100.00", "87.5")
    assert "102: 80.00 became 87.5" in warnings


def test_folders_are_matched_by_any_id_or_by_name(grades, export):
    write_result(grades, "FULL", 100)
    write_result(grades, "Some Marks", 87.5)
    filled, warnings = export(CANVAS.format("", ""))
    assert filled == for_canvas(CANVAS).format("100", "87.5")
    assert "name alone, so check these:\n  Some Marks" in warnings


def test_a_doubtful_match_fills_nothing(grades, export):
    write_result(grades, "full", 100)
    write_result(grades, "00001", 50)
    write_result(grades, "102", 50, origin="moodle:Other Person_102_assignsubmission_file")
    write_result(grades, "open", 50)
    book = CANVAS.format("", "").replace(",error,", ",open,")
    filled, warnings = export(book)
    assert filled == for_canvas(book)
    assert "another result also fits line 4" in warnings and "open: could be on lines 7 and 8" in warnings


def test_another_maximum_is_never_misread(grades, export):
    canvas_class(grades)
    book = CANVAS.replace("100.00", "20.00")
    with pytest.raises(UsageError, match="out of 20, and the grades are out of 100"):
        export(book.format("", ""), "--column", "12345")
    assert export(book.format("", ""), "--column", "MP1", "--scale")[0] == for_canvas(book).format("20", "17.5")
    assert export(book.format("", ""), "--column", "MP1", "--no-scale")[0] == for_canvas(book).format("100", "87.5")


@pytest.mark.parametrize(
    ("book", "options", "cause"),
    [
        (CANVAS.format("", "").replace("10.00", "100.00"), [], r"--column: Quiz \(7\); MP1 \(12345\)$"),
        (CANVAS.format("70", ""), [], "not clear which column"),
        (CANVAS.format("", ""), ["--column", "MP2"], "no column is called 'MP2'"),
        (CANVAS.format("", "").replace("100.00", "1.000"), ["--column", "MP1"], "no plain number"),
        ("Username,MP1 [Total Pts: 100 Letter] |5\nada,\n", [], "no plain number"),
        ("apples,pears\n1,2\n", [], "not a gradebook"),
    ],
)
def test_refusals(tmp_path, grades, export, book, options, cause):
    canvas_class(grades)
    write_result(grades, "ada", 1)
    with pytest.raises(UsageError, match=cause):
        export(book, *options)
    assert not (tmp_path / "out.csv").exists()


MOODLE = {
    "English": 'Identifier,"Full name","ID number",Status,Group,Grade,"Maximum Grade","Last modified (grade)"\n',
    "German": 'ID,"Vollständiger Name",ID-Nummer,Status,Gruppe,Bewertung,Bestwertung,"Zuletzt geändert (Bewertung)"\n',
}


@pytest.mark.parametrize(
    ("language", "word", "maximum", "written"),
    [("English", "Participant ", "100.00", "87.5"), ("German", "Teilnehmer/in", '"100,00"', '"87,5"')],
)
def test_moodle(tmp_path, grades, export, language, word, maximum, written):
    write_result(grades, "11", 87.5, student_name="Works Alone", origin="moodle:Works Alone_11_assignsubmission_file_")
    write_result(grades, "14", 60, student_name="Team 2", origin="moodle:Team 2_14_assignsubmission_file")
    people = [(11, "Works Alone", ""), (12, "In Team", "Team 2"), (13, "Also In", "Team 2"), (14, "Not In", "Team 3")]
    book = MOODLE[language] + "".join(f"{word}{n},{name},1{n},ok,{team},{{}},{maximum},-\n" for n, name, team in people)
    filled, _ = export(book.format("", "", "", ""), "--reports", tmp_path / "r.zip")
    assert filled == book.format(written, "60", "60", "")
    with zipfile.ZipFile(tmp_path / "r.zip") as bundle:
        folders = ["Works Alone_11_assignsubmission_file_", "Team 2_14_assignsubmission_file"]
        assert bundle.namelist() == [f"{folder}/report.html" for folder in folders]


def exported(tmp_path, book):
    """Gives the summary, and the folder that the reports' zip unpacks to."""
    write_files(tmp_path, {"in.csv": book})
    summary = export_grades(tmp_path / "grades", tmp_path / "in.csv", tmp_path / "out.csv", reports=tmp_path / "r.zip")
    (tmp_path / "reports").mkdir()
    shutil.unpack_archive(tmp_path / "r.zip", tmp_path / "reports")
    return summary, tmp_path / "reports"


def test_a_moodle_group_is_found_in_its_own_column_and_the_worksheet_goes_first(tmp_path, grades):
    write_result(grades, "12", 60, student_name="1 2", origin="moodle:1 2_12_assignsubmission_file")
    write_result(grades, "11", 70, student_name="21", origin="moodle:21_11_assignsubmission_file")
    people = [(11, "1_2"), (12, "21"), (21, "2 1")]
    book = MOODLE["English"] + "".join(f"Participant {n},P{n},{n},ok,{team},{{}},100.00,-\n" for n, team in people)
    summary, _ = exported(tmp_path, book.format("", "", ""))
    assert (tmp_path / "out.csv").read_text() == book.format(60, 70, "")
    assert summary.messages[-1].index("out.csv") < summary.messages[-1].index("r.zip")


def test_no_report_goes_to_a_moodle_group_under_a_participant_s_number(tmp_path, grades):
    write_result(grades, "Has Group", 60)
    origin = "moodle:Default group_assignsubmission_file"
    write_result(grades, "Default group", 70, student_name="Default group", origin=origin)
    book = (
        MOODLE["English"]
        + "Participant 1,Has Group,,ok,A,{},100,-\nParticipant 2,Has None,,ok,Default group,{},100,-\n"
    )
    summary, reports = exported(tmp_path, book.format("", ""))
    assert (tmp_path / "out.csv").read_text() == book.format(60, 70)
    assert not list(reports.iterdir())
    assert "another way:\n  Default group (Default group)\n  Has Group" in summary.warnings[-1]


@pytest.mark.parametrize("uploaded", ["mp1.zip", "mp1.tgz", "mp1.tar", "mp1.tar.gz", "lab.cu", "answers.pdf"])
def test_a_canvas_report_reaches_a_numbered_group_and_opens_under_the_upload_s_name(tmp_path, grades, uploaded):
    write_result(grades, "101", 100, origin=f"canvas:team_7_101_9001_{uploaded}")
    summary, reports = exported(tmp_path, CANVAS.format("", ""))
    (report,) = reports.iterdir()
    assert [word for word in report.name.split("_") if word.isdigit()] == ["101", "9001"]
    downloaded = report.rename(reports / uploaded)
    if uploaded.startswith("mp1"):
        shutil.unpack_archive(downloaded, reports, **({} if uploaded == "mp1.zip" else {"filter": "data"}))
        assert (reports / "report.html").read_text() == "report of 101"
    else:
        assert "rename this file" in downloaded.read_text().splitlines()[0]
        assert "rename it to report.html and open it in a browser:\n  101" in summary.warnings[-1]


@pytest.mark.parametrize("titles", ["Last Name|First Name|Username|Student ID", "Nachname|Vorname|Benutzername|Nr."])
def test_blackboard_s_utf_16_xls(grades, export, titles):
    write_result(grades, "ada", 87.5, origin="blackboard:ada")
    header = [*titles.split("|"), "Total [Total Pts: up to 100 Score] |1", "MP1 [Total Pts: 100 Score] |2"]
    rows = [header, ["In", "Handed", "ada", "1", "", "{}"], ["In", "Not", "bob", "ada", "", ""]]
    book = "\ufeff" + "".join("\t".join(f'"{cell}"' for cell in row) + "\r\n" for row in rows)
    for encoding in ("utf-16-le", "utf-16-be"):
        assert export(book.format("Needs Grading"), encoding=encoding)[0] == book.format("87.5")


def test_a_plain_table_with_short_rows(grades, export):
    write_result(grades, "7", 90, origin="gradescope:ada@example.edu")
    filled, warnings = export("netid,name,mp1\nada\nbob,Not In\n", "--column", "MP1")
    assert filled == "netid,name,mp1\nada,,90\nbob,Not In\n"
    assert "does not say what mp1 is out of" in warnings


def test_canvas_gets_no_column_that_could_revert_another_and_keeps_those_that_name_a_student(grades, export):
    write_result(grades, "1", 90, origin="canvas:ada_1_91_lab.cu")
    names = "LastName,FirstName,ID,SIS User ID,SIS Login ID,Integration ID,Root Account,Section"
    book = f"{names},Notes,MP0 (1),MP1 (2),Override Score\nPoints Possible,,,,,,,,,9,100,\nL,A,1,s,u,i,r,S,Ill,8,,70\n"
    assert export(book)[0] == f"{names},MP1 (2)\nPoints Possible,,,,,,,,100\nL,A,1,s,u,i,r,S,90\n"


def test_results_that_cannot_be_held_against_their_decisions_are_refused(grades, export):
    canvas_class(grades)
    write_files(grades, {"overrides.yaml": "students: {101: {q1: 0}}"})
    with pytest.raises(UsageError, match="may lack decisions"):
        export(CANVAS.format("", ""))


@pytest.mark.parametrize(
    ("files", "cause"),
    [({}, "no results"), ({"a/result.json": '{"format": 2}'}, "newer"), ({"a/result.json": "{"}, "cannot be read")],
)
def test_results_that_cannot_be_used(grades, export, files, cause):
    write_files(grades, files)
    with pytest.raises(UsageError, match=cause):
        export(CANVAS)
