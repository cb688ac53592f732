from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.classroom.overrides import EMPTY_FILE, Deduction, EntryKey, NamedAdjustment, Override
from grader.classroom.overrides_reader import parse_overrides, read_text
from grader.classroom.overrides_writer import edited_text
from grader.errors import UsageError

STUDENTS = {"first", "second", "007", "7", "no", "1e3", "zoë #1, b"}
POINTS = {"q1": 15, "q2": 20}


def read(tmp_path, text):
    (tmp_path / "overrides.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return parse(read_text(tmp_path / "overrides.yaml")).students


@pytest.mark.parametrize(
    "text",
    [
        "format: 1\nstudents:\n  first:\n    q2: {score: 12.5, comment: Right method, slip in the last step.}  # ok\n",
        "students:\n  first:\n    q2:\n      score: 12,5\n      comment: Right method, slip in the last step.",
        'Students:\r\n  FIRST:\r\n    Q2: {Score: "12.50", Comment: "Right method, slip in the last step."}\r\n',
        "\ufeff---\nstudents: {first: {q2: {comment: Right method, slip in the last step., score: 12.5}}}",
        "students:\n first:\n  q2: {score: 12,5, comment: 'Right method, slip in the last step.'}".encode("utf-16"),
    ],
)
def test_an_entry_reads_the_same_however_it_is_typed(tmp_path, text):
    assert read(tmp_path, text) == {"first": {"q2": Override(12.5, comment="Right method, slip in the last step.")}}


@pytest.mark.parametrize("text", ["", "# nothing yet", "---\n", EMPTY_FILE, "students: {}", "students: ~"])
def test_an_empty_file_decides_nothing(tmp_path, text):
    assert read(tmp_path, text) == {}


def test_ids_stay_text(tmp_path):
    found = read(tmp_path, "students:\n  007: {q1: 1}\n  7: {q1: 2}\n  no: {q1: 3}\n  1e3: {q1: 010}\n")
    assert {id: entry["q1"].score for id, entry in found.items()} == {"007": 1, "7": 2, "no": 3, "1e3": 10}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("students:\n  frist: {q1: 1}", 'line 2: there is no student "frist". Did you mean first?'),
        ("students:\n  first: {q9: 1}", 'no criterion "q9"'),
        ("students:\n  first: {q1: 16}", "from 0 to 15"),
        ("students:\n  first: {q1: -1}", "from 0 to 15"),
        ("students:\n  first: {q1: .nan}", "must be a number"),
        ("students:\n  first:\n    q1:", "must be a number"),
        ("students:\n  first:\n    q1: 1,000", "must be a number"),
        ("students:\n  first: {q1: {comment: Good}}", "has no score"),
        ("students:\n  first: {q1: {score: 1, coment: Good}}", "Did you mean comment?"),
        ("students:\n  first: {q1: {score: 1, penalty: -2}}", "no minus sign"),
        ("students:\n  first: {q1: 1}\n  First: {q2: 1}", 'line 3: the student "first" is already on line 2'),
        ("students:\n  first:\n    q1: 1\n    q1: 2", "already on line 3"),
        ("students:\nstudents:\n  first: {q1: 1}", "already on line 1"),
        ("students:\nfirst:\n  q1: 1", 'no key "first"'),
        ("students:\n  - first: {q1: 1}", "line 2: expected"),
        ("students:\n\tfirst: {q1: 1}", "line 2: this is not YAML"),
        ("students:\n---\nstudents:\n  first: {q1: 1}", "not YAML"),
        ("students:\n  first: {q1: {score: 12, out_of: 10}}", "from 0 to its out_of, 10"),
        ("students:\n  first: {q1: {deductions: [late]}}", 'no deduction "late"'),
        ("students:\n  first: {q1: {score: 1, deductions: []}}", "both a score and deductions"),
        ("deductions:\n  q1: {vague: {comment: Vague}}", "has no points"),
        ("format: 2\nverdicts: {}", "format 2"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, text, cause):
    with pytest.raises(UsageError, match=r"overrides\.yaml") as error:
        read(tmp_path, text)
    assert cause in str(error.value)


LAYOUTS = [
    "",
    "# only a remark",
    EMPTY_FILE,
    "format: 1\nstudents: {}  # none yet\n",
    "students:  # née Ünal 😀\n    first:  # appealed\n        q1: 3  # why\n    # next\n    second:\nformat: 1\n# end",
    "students:\n  007:\n    q2:\n      score: 3\n      comment: |\n        two\n        lines\n  # kept\n  no: ~\n",
    "Students:\n  FIRST: {Q1: {score: 1, comment: yes, yes, yes}}  # remark\n  7: {}\n",
    "{format: 1, students: {first: {q1: 1}, second: }}\n",
    "---\nstudents:\n  first:\n    q1:  # before\n      score: 1  # inside\n      comment: Fine\n...\n",
    "students:\n  first: &same\n    q1: &five {score: 5}\n    q2: *five\n  second: *same\n  7: {q1: {score: 2,5}}\n",
    "# one\nstudents:\n  # two\n\n  # three\n",
    "students:\n  no:\n    q2:\n      score: 2\n      comment:\n      by: me,\n        and you\n",
    "format: 1\t# a\ttab\nstudents:\t\n  first:\t{q1:\t1, q2: {score: 2, comment: a\tb}}\t#\tanother\n",
    "  students:\n    7:\n      q1:\n        score: 1\n        note: >+  # long\n          text\n\n    no: {q2: 1}\n",
    "%YAML 1.1\n---\nstudents: !!map\n  ? first\n  : {q1: 1}\ndeductions:\n  q1:\n",
]
words = st.text(st.characters(exclude_categories=["Cs"]), max_size=20)
decisions = st.tuples(
    st.sampled_from(sorted(STUDENTS)),
    st.sampled_from(sorted(POINTS)),
    st.none() | st.builds(Override, st.integers(0, 150).map(lambda tenths: tenths / 10), comment=words, fix=words),
)


def parse(text):
    return parse_overrides(text, Path("overrides.yaml"), STUDENTS, POINTS)


def saved(text, *decisions):
    return with_entries(text, {EntryKey("students", id, name): entry for id, name, entry in decisions})


def with_entries(text, changes):
    old = parse(text).entries()
    return edited_text(text, old, {key: entry for key, entry in (old | changes).items() if entry}, STUDENTS)


@pytest.mark.parametrize("text", LAYOUTS)
@settings(max_examples=12)
@given(st.lists(st.lists(decisions, min_size=1, max_size=3), min_size=1, max_size=3))
def test_saving_changes_only_those_entries_and_keeps_every_remark(text, saves):
    remarks = [line[line.index("#") :] for line in text.split("\n") if "#" in line]
    expected = {(id, name): entry for id, entries in parse(text).students.items() for name, entry in entries.items()}
    for together in saves:
        text = saved(text, *together)
        expected |= {(student, criterion): override for student, criterion, override in together}
        assert {(id, name): parse(text).of(id).get(name) for id, name in expected} == expected
        assert sum(map(len, parse(text).students.values())) == sum(entry is not None for entry in expected.values())
    assert all(remark in text for remark in remarks)


def test_what_was_typed_by_hand_stays_to_the_letter():
    typed = "#\tZoë's\nStudents:\n    FIRST:\t# appealed\n        q1:   {score: 2,5, comment: so\tso}\t# ok\n"
    assert saved(typed, ("first", "q2", Override(3))) == typed + '        "q2": {score: 3}\n'
    assert saved(saved(typed, ("7", "q2", Override(3))), ("7", "q2", None)) == typed


def test_any_yaml_reader_gets_what_was_saved():
    text = saved(EMPTY_FILE, *((student, "q1", Override(5, 15, comment="Fine, thanks: #1")) for student in STUDENTS))
    assert yaml.safe_load(text)["students"] == {
        id: {"q1": {"score": 5, "out_of": 15, "comment": "Fine, thanks: #1"}} for id in STUDENTS
    }


def test_a_deduction_is_changed_for_everyone_who_has_it():
    text = "deductions:\n  Q2:\n    vague: {points: 2,5, comment: Say how, and why}\n"
    text += "students:\n  7: {q2: {deductions: vague}}"
    assert parse(text).of("7")["q2"].comment_for_student(20) == "−2.5: Say how, and why"
    text = saved(text, ("first", "q2", Override(deductions=(Deduction("vague"),))))
    assert parse(text).of("7") == parse(text).of("first")
    text = with_entries(text, {EntryKey("deductions", "q2", "vague"): Deduction("vague", 4, 10)})
    assert [entries["q2"].points(20) for entries in parse(text).students.values()] == [12, 12]


def test_an_adjustment_is_typed_with_its_sign_and_saved_beside_what_is_there():
    text = "Adjustments:\n  FIRST:  # appealed\n    Bonus: +2,5\n    Copying: {points: -20, comment: From 7, in part}\n"
    text = with_entries(text, {EntryKey("adjustments", "first", "Help"): NamedAdjustment(1, "Found a bug.")})
    typed = {"Bonus": NamedAdjustment(2.5), "Copying": NamedAdjustment(-20, "From 7, in part")}
    assert parse(text).adjustments == {"first": typed | {"Help": NamedAdjustment(1, "Found a bug.")}}
    with pytest.raises(UsageError, match=r"line 3: write the points of Copying as \+20 for a bonus, or -20"):
        parse("adjustments:\n  first:\n    Copying: 20\n")
