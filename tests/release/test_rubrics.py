"""Rubrics and hand-outs of the first release load, and give the grades that it gave."""

import shutil
from pathlib import Path

import pytest
from support import mmgrade, solution, write_files

import grader

HERE = Path(__file__).parent
NO_BOUNDS_CHECK = """
__global__ void matmul(const float* m, const float* n, float* p, int rows, int inner, int cols) {
    int row = blockIdx.y * 16 + threadIdx.y, col = blockIdx.x * 16 + threadIdx.x;
    float sum = 0;
    for (int k = 0; k < rows; k++) sum += m[row * rows + k] * n[k * rows + col];
    p[row * rows + col] = sum;
}
"""


def graded(rubric, files, folder):
    rubric = grader.load_rubric(HERE / "rubrics" / rubric)
    return grader.grade_submission(write_files(folder, files), rubric, device="cpu").criteria


def scores(criteria):
    return {id: (criterion.score, criterion.status) for id, criterion in criteria.items() if not criterion.answer}


def test_a_driver_calls_the_course_s_own_function(tmp_path):
    right = (HERE / "rubrics/driver/solution/product.cu").read_text()
    criteria = graded("driver/rubric.yaml", {"product.cu": right}, tmp_path)
    assert scores(criteria) == {"demo": (25, "passed"), "cuda_calls": (10, "passed"), "thread_ids": (15, "passed")}


def test_a_course_s_own_questions_are_marked_with_its_word_lists(tmp_path):
    answers = "1. 1024 bytes (a tile)\n2. The CGMA is 16.\n"
    criteria = graded("own-question.yaml", {"answers.txt": answers}, tmp_path / "slip")
    assert {id: criterion.score for id, criterion in criteria.items()} == {
        "bytes": 4,
        "ratio": 10,
        "launch": 0,
        "why": 0,
    }
    assert "one of the two tiles" in criteria["bytes"].reason
    assert graded("own-question.yaml", {"answers.txt": "1. 2 KB\n"}, tmp_path / "right")["bytes"].status == "passed"


def test_keys_that_have_left_the_schema_are_dropped_wherever_a_question_has_them(tmp_path):
    lists = "asides: [naive], working: [2], loose_unit: [thread], loose_per: [add]"

    def loaded(more):
        question = f"{{points: 5, text: How many, parts: {{working: {{key: 1, {more}}}}}, {more}}}"
        (tmp_path / "old.yaml").write_text(f"format: 1\nname: old\nquestions: {{asides: {question}}}")
        return grader.load_rubric(tmp_path / "old.yaml")

    assert loaded(lists) == loaded("")
    assert list(loaded(lists).questions["asides"].parts) == ["working"]


def test_dropped_inputs_stay_dropped(tmp_path):
    criteria = graded("dropped-inputs.yaml", solution(), tmp_path)
    assert scores(criteria) == {"demo": (25, "passed"), "cuda_calls": (20, "passed"), "thread_ids": (20, "passed")}
    assert [item.id for item in criteria["demo"].items] == ["signed", "generated"]


def test_narrowed_shapes_gain_no_new_ones(tmp_path):
    criteria = graded("narrowed-shapes.yaml", {"kernel.cu": NO_BOUNDS_CHECK}, tmp_path)
    assert scores(criteria) == {"demo": (25, "passed"), "thread_ids": (40, "passed")}


def test_a_student_checks_their_work_in_the_hand_out(tmp_path):
    folder = write_files(shutil.copytree(HERE / "handouts/mp1.1", tmp_path / "handout"), solution())
    write_files(folder, {"answers.txt": "1. 16 times\n2. 1:1\n"})
    run = mmgrade("check", folder, "--out", tmp_path / "out", "--device", "cpu")
    assert run.returncode == 0, run.stdout + run.stderr
    result = grader.read_result(tmp_path / "out/result.json")
    assert (result.score, result.max_score, result.self_check) == (65, 65, True)


@pytest.mark.parametrize(
    ("name", "points"), [("tiled", 100), ("libwb", 100), ("kernel", 100), ("tiling-worksheet", 25)]
)
def test_the_rubric_of_each_other_hand_out_loads(name, points):
    rubric = grader.load_rubric(HERE / "handouts" / f"{name}.yaml")
    assert (rubric.name, sum(rubric.max_scores.values())) == (name, points)
