"""A roster gives the same class however it was saved."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.errors import UsageError
from grader.intake import Upload
from grader.intake.roster.students import read_roster
from grader.intake.roster.table import read_table

PLAIN = "id,name\nhanded,Handed In\nabsent,Néver Seen\n"


@pytest.fixture
def roster(tmp_path):
    def roster(content):
        (tmp_path / "roster").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_roster(tmp_path / "roster")

    return roster


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
        PLAIN.replace("\n", "\r").encode("cp1252"),
        PLAIN.replace(",", "\t").encode("utf-16"),
        "sep=;\n" + PLAIN.replace(",", ";"),
        "Class list, spring\n\n" + PLAIN.replace("\n", "\n,\n"),
        'Last Name , First_Name , NetID\n"In", "Handed", HANDED\nSeen,Néver,absent',
        "Student,ID,SIS Login ID\n    Points Possible,,\nHanded In,7,handed\nNéver Seen,absent,\n"
        '"Student, Test",9,f00\n',
        "Name,Email\nHanded In,handed@example.edu\nNéver Seen,absent\n",
    ],
)
def test_the_same_class(roster, content):
    read = roster(content)
    assert read.absent([Upload("handed", ())]) == ("absent (Néver Seen)",)
    assert read.name_of("Handed") == "Handed In"
    assert read.strangers([Upload("handed", ()), Upload("other", ())]) == ("other",)


def test_a_bare_list_and_numbers_that_lost_their_zeros(roster):
    assert roster("# spring\nada\n42\n\nbob\n").absent([Upload("ada", ()), Upload("0042", ())]) == ("bob",)


def test_a_translated_moodle_worksheet(roster):
    rows = ["ID,Vollständiger Name,Stand,Bewertung,Bestwertung,Zuletzt"]
    rows += [f"Teilnehmer/in{number},{name},offen,,100,-" for number, name in ((11, "Ist Da"), (12, "Ist Weg"))]
    assert roster("\n".join(rows)).absent([Upload("11", ())]) == ("12 (Ist Weg)",)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no students"),
        ("id,name\n", "no students"),
        ("ada,Handed In\nbob,Not In\n", "Add a header"),
        ("name,id\nIn, Handed,ada\n", "line 2: there are more cells"),
        ('id,name\nada,"Handed In\nbob,Not In\n', "line 2: a quotation mark"),
        (b"PK\3\4", "Save it as CSV"),
        (bytes(range(256)), "not a text file"),
    ],
)
def test_what_cannot_be_read_is_named(roster, content, cause):
    with pytest.raises(UsageError, match=cause):
        roster(content)


@given(
    rows=st.lists(st.lists(st.text('aé1 ,"\n', max_size=5), min_size=3, max_size=3), max_size=4),
    delimiter=st.sampled_from(",;\t"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_tables_agree_with_the_csv_module(tmp_path_factory, rows, delimiter, quoting):
    rows = [["id", "name", "grade"], *(["x", *row[1:]] for row in rows)]
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows(rows)
    path = tmp_path_factory.getbasetemp() / "table.csv"
    path.write_bytes(text.getvalue().encode())
    table = read_table(path)
    assert table.values == [[cell.strip() for cell in row] for row in rows]
    assert table.with_cells({}) == path.read_bytes()
    rows[-1][1] = "9,5"
    changed = table.with_cells({(len(rows) - 1, 1): "9,5"}).decode()
    assert list(csv.reader(io.StringIO(changed, newline=""), delimiter=delimiter)) == rows
