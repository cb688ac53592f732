import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.classroom.overrides import EMPTY, Override, parse, read_overrides
from grader.classroom.overrides_writer import with_override
from grader.errors import UsageError

STUDENTS = {"first", "second", "007", "7", "no", "1e3", "zoë #1, b"}
POINTS = {"q1": 15, "q2": 20}


def read(tmp_path, text):
    (tmp_path / "overrides.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_overrides(tmp_path / "overrides.yaml", STUDENTS, POINTS)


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
    assert read(tmp_path, text) == {"first": {"q2": Override(12.5, "Right method, slip in the last step.")}}


@pytest.mark.parametrize("text", ["", "# nothing yet", "---\n", EMPTY, "students: {}", "students: ~"])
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
    EMPTY,
    "format: 1\nstudents: {}  # none yet\n",
    "students:  # née Ünal 😀\n    first:  # appealed\n        q1: 3  # why\n    # next\n    second:\nformat: 1\n# end",
    "students:\n  007:\n    q2:\n      score: 3\n      comment: |\n        two\n        lines\n  # kept\n  no: ~\n",
    "Students:\n  FIRST: {Q1: {score: 1, comment: yes, yes, yes}}  # remark\n  7: {}\n",
    "{format: 1, students: {first: {q1: 1}, second: }}\n",
    "---\nstudents:\n  first:\n    q1:  # before\n      score: 1  # inside\n      comment: Fine\n...\n",
]
words = st.text(st.characters(exclude_categories=["Cs"]), max_size=20)
decisions = st.tuples(
    st.sampled_from(sorted(STUDENTS)),
    st.sampled_from(sorted(POINTS)),
    st.builds(Override, st.integers(0, 150).map(lambda tenths: tenths / 10), words, fix=words),
)


@pytest.mark.parametrize("text", LAYOUTS)
@settings(max_examples=15)
@given(st.lists(decisions, min_size=1, max_size=6))
def test_saving_changes_one_entry_and_keeps_every_remark(text, decisions):
    remarks = [line[line.index("#") :] for line in text.split("\n") if "#" in line]
    expected = parse(text, STUDENTS, POINTS)
    for student, criterion, override in decisions:
        text = with_override(text, student, criterion, override, STUDENTS)
        expected.setdefault(student, {})[criterion] = override
        assert parse(text, STUDENTS, POINTS) == expected
    assert all(remark in text for remark in remarks)


def test_any_yaml_reader_gets_the_ids_that_were_saved():
    text = EMPTY
    for student in STUDENTS:
        text = with_override(text, student, "q1", Override(5, "Fine, thanks: #1"), STUDENTS)
    assert yaml.safe_load(text)["students"] == {
        id: {"q1": {"score": 5, "comment": "Fine, thanks: #1"}} for id in STUDENTS
    }
