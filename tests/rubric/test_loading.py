import importlib.util

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, mmgrade, write_files

from grader import UsageError, load_rubric
from grader.rubric.inputs import demo_inputs, generate
from grader.rubric.matrix_files import matrix_text, read_matrix

M = generate("test", (3, 4, 2), "signed")[0]
ROWS = [[f"{value:.9g}" for value in row] for row in M.tolist()]


def own_rubric(folder, text, **files):
    return load_rubric(write_files(folder, {"mine.yaml": text} | files) / "mine.yaml")


def joined(between, end="\n"):
    return "".join(between.join(row) + end for row in ROWS)


@pytest.mark.parametrize(
    ("name", "total"), [("mp1.1", 100), ("tiled", 100), ("libwb", 100), ("libwb-basic", 100), ("kernel", 100)]
)
def test_built_in_rubrics_add_up(name, total):
    assert sum(load_rubric(name).max_scores.values()) == total


def test_the_input_files_are_what_their_script_makes():
    spec = importlib.util.spec_from_file_location("make_inputs", ROOT / "test_inputs" / "make_inputs.py")
    script = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(script)
    assert script.input_files() == {path.name: path.read_text() for path in (ROOT / "test_inputs").glob("*.txt")}


def test_a_rubric_changes_only_what_it_names(tmp_path):
    rubric = own_rubric(
        tmp_path, "extends: mp1.1\ncode: {size: 32}\ncriteria: {demo: {points: 10}}\nquestions: {q2: null}"
    )
    assert rubric.max_scores == {"demo": 10, "cuda_calls": 20, "thread_ids": 20, "q1": 15}
    assert {problem.shape for problem in demo_inputs(rubric.code)} == {(32, 32, 32)}
    assert rubric.parameters["inner"] == 32


def test_a_key_left_empty_removes_nothing(tmp_path):
    rubric = own_rubric(tmp_path, 'format: "1"\nextends: mp1.1\ncriteria:\n  demo:\n    # points: 10\n')
    assert rubric.max_scores == load_rubric("mp1.1").max_scores


def test_all_but_base_60_keeps_its_meaning(tmp_path):
    rubric = own_rubric(
        tmp_path,
        "extends: mp1.1\ncheck_shows_marks: yes\ncode: {size: 007}\nparameters: {a: 1_000, b: 0x10}\n"
        "late: {due: 2025-02-13 23:59:00, timezone: +5:30, flat: 5}",
    )
    assert (rubric.check_shows_marks, rubric.code.size) == (True, 7)
    assert (rubric.parameters["a"], rubric.parameters["b"]) == (1000, 16)
    assert rubric.late.deadline().isoformat() == "2025-02-13T23:59:00+05:30"


def test_hidden_inputs_follow_their_seed(tmp_path):
    def hidden(seed):
        rubric = own_rubric(tmp_path, f"extends: mp1.1\ncode: {{hidden: {{seed: {seed}, count: 2}}}}")
        return [problem.m.tobytes() for problem in demo_inputs(rubric.code) if problem.hidden]

    assert len(set(hidden("one"))) == 2
    assert hidden("one") == hidden("one") != hidden("two")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("extends: mp1.1\ncriteria: {demo: {pionts: 3}}", "criteria.demo.pionts: is not a known key"),
        ("extends: mp1.1\ncriteria: {demo: {points: -3}}", "criteria.demo.points: Expected float >= 0"),
        ("extends: mp1.1\ncriteria: {demo: {points: many}}", "criteria.demo.points: Expected float"),
        ("extends: mp1.1\ncode: {size: 64}", "code.size: one block holds at most"),
        ("extends: mp1.1\ncode: {size: [8, 9, 10]}", "code.size: MATRIX_SIZE is one number"),
        ("extends: mp1.1\ncode: {starter: nowhere}", "nowhere does not exist"),
        ("extends: mp1.1\ncode: {inputs: {a: {m: short.txt}}}", "code.inputs.a: give both files"),
        ("extends: mp1.1\ncode: {inputs: {a: {m: short.txt, n: short.txt}}}", "short.txt holds 3 numbers"),
        ("extends: mp1.1\ncode: {inputs: [a, b]}", "code.inputs: Expected keys and values"),
        ("extends: mp1.1\nquestions: {q3: {points: 5}}", "questions.q3.text: is missing"),
        ("extends: mp1.1\nquestions: {score: {points: 5, text: a, manual: true}}", "questions.score: that id is taken"),
        ("extends: mp1.1\nname: a\nname: b", "line 3: name is given twice"),
        ("extends: mp1.1\ncode:\n\tsize: 8", "line 3:"),
        ("extends: mp1.1\nformat: 2", "format: this version of mmgrade reads format 1"),
        ("extends: mp9", "mp9 is neither a file nor a built-in rubric"),
        ("extends: mine.yaml", "leads back to this file"),
        ("extends: mp1.1\ntitle: &a [*a]", "holds more than the limit"),
        ("just words", "is not a rubric"),
    ],
)
def test_a_bad_rubric_is_refused_with_its_file_key_and_cause(tmp_path, text, said):
    with pytest.raises(UsageError) as refusal:
        own_rubric(tmp_path, text, **{"short.txt": "1 2 3"})
    assert str(refusal.value).startswith(f"{tmp_path / 'mine.yaml'}: ")
    assert said in str(refusal.value)


def test_the_command_refuses_a_bad_rubric_without_a_traceback(tmp_path):
    write_files(tmp_path, {"mine.yaml": "extends: mp1.1\ncolour: red"})
    run = mmgrade("grade", ROOT / "submissions", "--out", tmp_path / "out", "--rubric", tmp_path / "mine.yaml")
    assert (run.returncode, run.stderr) == (2, f"mmgrade: {tmp_path / 'mine.yaml'}: colour: is not a known key\n")


@pytest.mark.parametrize(
    "saved",
    [
        joined(" "),
        "# 0.0001\n" + joined(" ", " "),
        joined(",", "\r\n"),
        joined(", ", ",\r"),
        "3 4\n" + joined(" "),
        joined(";").replace(".", ","),
        joined("\t").replace(".", ",").encode("utf-16"),
        "\ufeffMatrix M, input 1\n\n" + joined(",") + ",,,\n",
        '"' + joined('","', '"\n"') + '"',
    ],
)
def test_matrix_files_as_people_save_them(tmp_path, saved):
    assert (read_matrix(write_files(tmp_path, {"m": saved}) / "m", 3, 4) == M).all()


def test_npy_files_of_any_real_type_and_order(tmp_path):
    np.save(tmp_path / "m.npy", np.asfortranarray(M, np.float64))
    assert (read_matrix(tmp_path / "m.npy", 3, 4) == M).all()
    with pytest.raises(ValueError, match="laid out as 3 x 4"):
        read_matrix(tmp_path / "m.npy", 4, 3)


@pytest.mark.parametrize(
    ("saved", "said"),
    [
        (joined(" ") + "7", "holds 13 numbers"),
        (matrix_text(M.T), "laid out as 4 x 3"),
        (matrix_text(M.T, raw=True), "laid out as 4 x 3"),
        (joined(" ").replace(ROWS[1][0], "n/a"), "'n/a' on line 2"),
        (joined(" ").replace(ROWS[0][1], "NaN"), "'NaN' on line 1"),
        (joined(" ").replace(ROWS[1][0], "1e99"), "not a finite"),
    ],
)
def test_a_doubtful_matrix_file_is_refused(tmp_path, saved, said):
    with pytest.raises(ValueError, match=said):
        read_matrix(write_files(tmp_path, {"m": saved}) / "m", 3, 4)


@given(st.binary(max_size=80) | st.text("0123456789.,;-e# \t\n", max_size=80).map(str.encode), st.booleans())
def test_any_bytes_are_a_matrix_or_a_refusal(tmp_path_factory, data, as_npy):
    path = tmp_path_factory.getbasetemp() / "fuzzed-matrix"
    path.write_bytes(b"\x93NUMPY" * as_npy + data)
    try:
        assert read_matrix(path, 2, 2).shape == (2, 2)
    except ValueError as refusal:
        assert str(refusal).startswith(("holds", "has", "is "))


@given(st.tuples(*[st.integers(1, 40)] * 3), st.sampled_from(["positive", "signed", "large", "small"]))
def test_generated_values_are_all_different(shape, values):
    m, n = generate("seed", shape, values)
    assert len(np.unique(np.concatenate([m.ravel(), n.ravel()]))) == m.size + n.size
