"""The key follows the student's kernel and the rubric, and an instructor's own question needs no Python."""

import json

import pytest
from answering import KERNELS, kernel, marks, rubric, statuses
from cases import cases
from msgspec.structs import replace
from support import ROOT, mmgrade, write_files

from grader.errors import UsageError
from grader.rubric.handout import handout_files
from grader.rubric.load import load_rubric
from grader.rubric.questions import check_questions, without_keys
from grader.rubric.save import rubric_files

TEXTBOOK, STAGED, NEITHER = "1. 16 times\n2. 1:1", "1. once\n2. 1:16", "1. 5 times\n2. 2:1"
RIGHT, WRONG, REVIEW = ("passed",) * 2, ("failed",) * 2, ("review",) * 2
SHEET = "a) 1024\nb) 1024 blocks, dim3 grid(32,32), block(32,32)\nc) {c}\nd) {d}"


def own_rubric(tmp_path, text):
    (tmp_path / "own.yaml").write_text(f"format: 1\n{text}")
    return load_rubric(tmp_path / "own.yaml")


@pytest.mark.parametrize(
    ("facts", "textbook", "staged", "neither"),
    [
        (KERNELS["plain"], RIGHT, WRONG, WRONG),
        (KERNELS["shared"], REVIEW, RIGHT, WRONG),
        (kernel(1, 2, 32, right=False), RIGHT, RIGHT, WRONG),
        (kernel(16, 32, 31), RIGHT, WRONG, WRONG),
        (kernel(16, 33, 32), ("passed", "review"), REVIEW, REVIEW),  # P[i] += ...
        (kernel(2, 4, 32), REVIEW, REVIEW, REVIEW),
        (kernel(0, 0, 0, right=False), RIGHT, WRONG, WRONG),
        (replace(kernel(1, 2, 0, right=False), shared_bytes=2048), RIGHT, REVIEW, WRONG),
        (None, RIGHT, REVIEW, WRONG),
    ],
)
def test_the_key_is_what_the_kernel_measured(facts, textbook, staged, neither):
    assert [statuses(text, facts=facts) for text in (TEXTBOOK, STAGED, NEITHER)] == [textbook, staged, neither]


@pytest.mark.parametrize("tile", [4, 8, 16, 32])
def test_any_tile_width_is_decided(tile):
    tiled, facts = rubric("tiled"), kernel(64 / tile, 128 // tile, 128, size=64, side=tile)
    assert statuses(f"1. {64 // tile} times\n2. 1:{tile}", tiled, facts) == RIGHT
    assert statuses("1. Width / TILE_WIDTH times\n2. 1/TILE_WIDTH", tiled, facts) == RIGHT
    assert statuses("1. 3 times\n2. 1:3", tiled, facts) == WRONG
    assert statuses("1. 64 times\n2. 1:1", tiled, facts) == REVIEW


@pytest.mark.parametrize(("ratio", "feedback"), [("2:1", "multiply-add"), ("33:32", "store"), ("1:2", "one matrix")])
def test_a_near_miss_gets_its_own_feedback(ratio, feedback):
    marked = marks(f"1. 16\n2. {ratio}")["q2"]
    (found,) = marked.findings
    assert (found.code, found.severity, found.costs[0].points) == ("wrong-answer", "error", 20)
    assert feedback in found.message
    assert (marked.criterion.answer.file, marked.criterion.answer.key) == ("answers.txt", "1:1 or 32:31")
    assert "Your kernel makes 32 global loads and 32 operations" in marked.criterion.reason


SPARE_TILE = kernel(4, 8, 160, size=64)  # a guarded pass over a tile of zeros


@pytest.mark.parametrize(
    ("name", "facts", "right"),
    [
        ("tiled", SPARE_TILE, "1. 4\n2. 1:16"),
        ("tiled", SPARE_TILE, "1. 4\n2. 1:20"),
        ("tiled", kernel(5, 10, 160, size=64, right=False), "1. 4\n2. 1:16"),
        ("tiled", kernel(3.75, 8, 128, size=64, right=False), "1. 4\n2. 1:16"),
        ("tiled", kernel(4, 8, 120, size=64, right=False), "1. 4\n2. 1:16"),  # k < TILE - 1
        ("mp1.1", kernel(1, 2, 64), STAGED),
        ("mp1.1", kernel(1, 2, 34, right=False), STAGED),
        ("mp1.1", kernel(17, 34, 34, right=False), TEXTBOOK),  # k <= width
        ("mp1.1", kernel(15, 30, 30, right=False), TEXTBOOK),
    ],
)
def test_a_kernel_with_a_small_slip_still_decides_plain_answers(name, facts, right):
    assert statuses(right, rubric(name), facts) == RIGHT
    assert statuses("1. 256\n2. 3:1", rubric(name), facts) == WRONG


SLIPS = {
    "spare-tile": ("at < M.width;", "at < M.width + TILE;"),
    "off-by-one": ("k < TILE;", "k < TILE - 1;"),
}


def test_kernels_with_a_small_slip_through_the_command(tmp_path):
    texts = {"right": "1. 4\n2. 1:16", "wrong": "1. 256\n2. 3:1"}
    slipped = [
        {"id": f"{slip}-{name}", "kernel": "tiled", "edit": dict([edit]), "text": text}
        for slip, edit in SLIPS.items()
        for name, text in texts.items()
    ]
    cases.write(slipped, tmp_path / "class")
    done = mmgrade("grade", tmp_path / "class", "--rubric", "tiled", "--out", tmp_path / "out", "--jobs", "1")
    assert done.returncode == 0, done.stderr
    for case in slipped:
        result = json.loads((tmp_path / "out" / case["id"] / "result.json").read_text())
        written = [c for section in result["sections"] for c in section["criteria"] if c["id"] in ("q1", "q2")]
        assert result["measured"]["flops_per_thread"] == (160 if "spare" in case["id"] else 120)
        assert tuple(c["status"] for c in written) == (RIGHT if case["id"].endswith("right") else WRONG), case["id"]
        assert not any("unlike the usual" in c["reason"] for c in written)


def test_reviews_and_right_answers_cost_nothing():
    assert [marked.findings for marked in marks("1. 16\n2. 1:1 or 2:1").values()] == [(), ()]


@pytest.mark.parametrize("name", ["mp1.1", "tiling-worksheet"])
def test_the_hand_out_has_no_keys_and_is_a_sound_rubric(name):
    stripped = {id: without_keys(question, rubric(name).parameters) for id, question in rubric(name).questions.items()}
    check_questions(stripped, rubric(name).parameters)
    for question in stripped.values():
        assert not (question.where or question.textbook or question.because or question.intended)
        assert not any(part.key or part.also or part.near_misses for part in question.asked.values())


def test_the_worksheet_follows_its_parameters(tmp_path):
    wide = own_rubric(tmp_path, "extends: tiling-worksheet\nparameters: {tile: 32}")
    for c, d, scores in (
        ("1024 tiles, 1 per block", "8192 bytes", [5, 5]),
        ("4096 tiles, 4 per block", "4 KB", [0, 0]),
    ):
        marked = marks(SHEET.format(c=c, d=d), wide, None)
        assert [marked[id].criterion.score for id in "abcd"] == [5, 5, *scores]


def test_the_worksheets_hand_out_states_the_givens(tmp_path):
    own_rubric(tmp_path, "extends: tiling-worksheet\nparameters: {size: 2048, tile: 32}")
    done = mmgrade("starter", tmp_path / "sheet", "--rubric", tmp_path / "own.yaml")
    assert done.returncode == 0, done.stderr
    task = (tmp_path / "sheet/TASK.md").read_text()
    assert all(given in task for given in ("2048 x 2048", "4 bytes", "4 SMs", "8 warp schedulers", "are 32 x 32"))
    assert "{" not in task


@pytest.mark.parametrize(
    ("rubric_text", "said"),
    [
        ("extends: tiled", "Assume your own kernel, and matrices of 64 x 64."),
        ("extends: tiled\ncode: {size: [32, 96, 64]}", "and a matrix of 32 x 96 times one of 96 x 64."),
        ("extends: tiled\nquestions: {q1: {text: How often}}", "How often Assume your own kernel, and matrices of 64"),
        ("name: a\nparameters: {t: 8}\nquestions: {q1: {points: 1, text: 'Tiles of {t}?', key: t}}", "Tiles of 8?"),
    ],
)
def test_a_question_states_what_its_key_assumes(tmp_path, rubric_text, said):
    question = own_rubric(tmp_path, rubric_text).questions["q1"]
    files = handout_files(own_rubric(tmp_path, rubric_text))
    assert all(said in " ".join(files[name].split()) for name in ("TASK.md", "answers.txt"))
    write_files(tmp_path / "stored", rubric_files(own_rubric(tmp_path, rubric_text)))
    assert load_rubric(tmp_path / "stored/rubric.yaml").questions["q1"].text == question.text, "it is said only once"


def test_a_switch_asks_for_working(tmp_path):
    strict = own_rubric(tmp_path, "extends: tiling-worksheet\nparameters: {require_working: 1}")
    assert [statuses(f"a) {a}", strict, None)[0] for a in ("1024", "8 * 4 * 32")] == ["review", "passed"]


def test_an_explanation_always_waits_and_those_with_none_are_one_group():
    def reason(d):
        return marks(SHEET.format(c="4096 and 4", d=d), rubric("tiling-worksheet"), None)["d_reason"].criterion

    bare, plain, explained, blank = map(reason, ("8 KB", "8 KB of shared memory", "8 KB, for both inputs", ""))
    assert {(each.status, each.score) for each in (bare, plain, explained, blank)} == {("review", 0)}
    assert bare.answer.group == plain.answer.group not in (explained.answer.group, blank.answer.group)


# The manual's example.
OCCUPANCY = (ROOT / "docs/written-answers.md").read_text().split("```yaml\nformat: 1")[1].split("```")[0]


@pytest.mark.parametrize(
    ("words", "status", "score"),
    [
        ("So 30 * 1024 = 30,720 threads can run.", "passed", 10),
        ("NUM_SMS * 1024", "passed", 10),
        ("1024 threads", "partial", 4),
        ("500 threads", "failed", 0),
        ("About 500 threads.", "review", 0),
        ("30720 or 1024", "review", 0),
    ],
)
def test_an_instructors_own_question(tmp_path, words, status, score):
    marked = marks(f"1. 4\n2. 1:16\n3. {words}\n4. Bandwidth.", own_rubric(tmp_path, OCCUPANCY), KERNELS["tiled"])
    assert (marked["q3"].criterion.status, marked["q3"].criterion.score) == (status, score)
    assert (marked["q4"].criterion.status, marked["q4"].criterion.answer.words) == ("review", "Bandwidth.")


@pytest.mark.parametrize("key", ["1:16", "'1:16'", "1:16.0", "2:2*16", "share"])
def test_a_key_with_a_colon_is_a_ratio_and_never_base_60(tmp_path, key):
    question = f"questions:\n  q1:\n    points: 5\n    text: What is the ratio?\n    key: {key}"
    under = own_rubric(tmp_path, f"name: own\nparameters: {{share: 1:16}}\n{question}")
    assert [statuses(f"Q1: {value}", under, None) for value in ("1:16", "76")] == [("passed",), ("failed",)]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("unit: [thread]", "q.key: missing"),
        ("key: sms * 2", "q.key: unknown name 'sms'"),
        ("key: 1:16:2", "'1:16:2' is not a formula"),
        ("key: 1 / 0", "q.key: '1 / 0' has no value"),
        ("key: __import__('os')", "may hold only numbers"),
        ("key: 9 ^ 9 ^ 9", "has no value"),
        ("key: flops_per_thread", "unknown name 'flops_per_thread'"),
        ("key: 1, near_misses: [{value: 2, points: 9, feedback: x}]", r"near_misses\[0\].points: more than"),
        ("manual: true, explains: z", "q.explains: 'z' is not a question"),
        ("parts: {x: {key: 1, together_with: y}}", "q.parts.x.together_with"),
    ],
)
def test_a_bad_question_is_refused_with_its_key_and_cause(tmp_path, settings, message):
    with pytest.raises(UsageError, match=message):
        own_rubric(tmp_path, f"name: own\nquestions:\n  q: {{points: 5, text: How many, {settings}}}")
