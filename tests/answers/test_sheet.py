"""The answer sheet: how its fields are marked, what `check` reads back, and how it stands beside other files."""

import json
import re

import msgspec
import pytest
from answering import KERNELS, documents, marks, rubric, statuses
from support import mmgrade

from grader.answers import find_answers
from grader.rubric.answer_sheet import answer_sheet
from grader.rubric.load import load_rubric

RIGHT, ZERO, REVIEW = ("passed",) * 2, ("failed",) * 2, ("review",) * 2
WORKSHEET = ("1024", "32 * 32", "dim3 grid(32, 32)", "32, 32", "64^2 tiles", "4", "8 KB")


def filled(*values, why="", under=None):
    """The sheet with the values on its first Answer lines, and the same reason on every Why line."""
    given = iter(values)
    sheet = answer_sheet((under or rubric("mp1.1")).questions).replace("Why:", f"Why: {why}")
    return re.sub(r"(?m)^Answer.*:$", lambda field: f"{field[0]} {next(given, '')}", sheet)


def own_rubric(tmp_path, text):
    (tmp_path / "own.yaml").write_text(f"format: 1\nname: own\n{text}")
    return load_rubric(tmp_path / "own.yaml")


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("16", "1:1", RIGHT),
        ("16 times.", "32 loads / 32 flops = 1", RIGHT),
        ("WIDTH", "2*n / 2*n", RIGHT),
        ("sixteen", "4 bytes per flop", RIGHT),
        ("\n8192 / 512", "1,0", RIGHT),
        ("１６", "32:31", RIGHT),
        ("256", "2:1", ZERO),
        ("once", "1:16", ZERO),
        ("N/A", "TODO", REVIEW),
        ("", "", REVIEW),
        ("16 (32)", "1:1 or 2:1", REVIEW),
        ("Half of 16", "1:1 million", REVIEW),
        ("Each element is loaded 16 times", "The ratio is 1:1", RIGHT),
        ("M is 16", "not 1:1", REVIEW),
        ("16 veces", "uno a uno", REVIEW),
        ("16\nno, 32", "32 loads", REVIEW),
        ("4 * 4 = 15", "4", REVIEW),
    ],
)
def test_a_field_is_marked_only_if_all_of_it_is_a_value(first, second, expected):
    assert statuses(filled(first, second)) == expected


@pytest.mark.parametrize(
    "why", ["Not 256, as I first thought.", "因为每个线程都读取", "a) 32 loads\nb) 2:1\nAs in Q1, answer: 3"]
)
def test_only_the_field_is_marked(why):
    assert statuses(filled("16", "1:1", why=why)) == RIGHT
    assert statuses(filled("3", "3:1", why=why)) == ZERO
    assert statuses(filled("", "", why=why)) == REVIEW, "the answer may be among them"


@pytest.mark.parametrize(
    ("first", "second"), [("Perdón, son 16.", "Son 1:1."), ("2 * 16", "32 loads and 32 operations"), ("WIDTH", "So 1")]
)
def test_a_wrong_field_whose_reasons_hold_the_right_value_goes_to_review(first, second):
    assert statuses(filled("32", "2:1", why=first)) == ("review", "failed")
    assert statuses(filled("32", "2:1", why=second)) == ("failed", "review")


@pytest.mark.parametrize("why", ["Sorry, I meant 256.", "first try\nAnswer (revised): 7", "Ok\n\nP.S. Swap those."])
def test_what_takes_a_field_back_sends_it_to_review(why):
    assert statuses(filled("16", "1:1", why=why)) == statuses(filled("3", "3:1", why=why)) == REVIEW


@pytest.mark.parametrize(
    "files",
    [
        filled("16", "1:1").replace("Answer: 16", "32\nAnswer: 16"),
        "The values below are placeholders.\n\n" + filled("16", "1:1"),
        filled("", "") + "\nSixteen, and one to one.",
        {"answers.txt": filled("16", "1:1"), "report.md": "1. Honestly each is loaded 256 times.\n2. 1:1"},
    ],
)
def test_so_does_what_stands_outside_the_fields(files):
    assert statuses(files)[0] == "review"


def test_two_values_that_are_right_for_each_other_s_question_go_to_review():
    assert statuses(filled("1:1", "16")) == REVIEW
    assert statuses(filled("no idea", "16")) == ("review", "failed")


def test_the_reasons_can_send_a_mark_to_review(tmp_path):
    under = rubric("tiling-worksheet")
    assert statuses(filled(*WORKSHEET, why="Four tiles", under=under), under, None) == ("passed",) * 4 + ("review",)
    for why, expected in (("", ("failed", "review")), ("One strip in each phase", ("review", "review"))):
        assert statuses(filled(*WORKSHEET[:-1], "4096", why=why, under=under), under, None)[3:] == expected
    strict = own_rubric(tmp_path, "extends: tiling-worksheet\nparameters: {require_working: 1}")
    assert statuses(filled("1024", under=under), strict, None)[0] == "review"
    assert statuses(filled("1024", why="8 x 4 x 32", under=under), strict, None)[0] == "passed"


def test_each_value_has_its_own_share():
    under = rubric("tiling-worksheet")
    marked = marks(filled("1024", "1024", "(64, 64)", "(32, 32)", "4096", under=under), under, None)
    b, c = marked["b"], marked["c"]
    assert (b.criterion.status, b.criterion.score, [found.code for found in b.findings]) == (
        "partial",
        2.5,
        ["wrong-answer"],
    )
    assert (c.criterion.status, c.criterion.score) == ("review", 2.5), "a blank is no final zero"


@pytest.mark.parametrize(
    "retyped",
    [
        lambda sheet: f"Lab report\n\n1. Method\nOne block, oddly enough.\n\n2. Results\n\n{sheet}\nTimings: 3 ms",
        lambda sheet: re.sub(r"(?m)^(Answer|Why):", r"**\1:**", sheet).replace("Question", "## Question"),
        lambda sheet: "<html><body><p>" + sheet.replace("\n", "</p><p>") + "</p></body></html>",
        lambda sheet: "\\documentclass{article}\\begin{document}" + sheet.replace("\n", "\n\n") + "\\end{document}",
        lambda sheet: "{\\rtf1\\ansi " + sheet.replace("\n", "\\par ") + "}",
        lambda sheet: re.sub(r"(?<=\S)\n(?=\S)", " ", sheet),
        lambda sheet: sheet.upper().replace("\n", "\r\n").encode("utf-16"),
    ],
)
def test_the_sheet_may_come_back_in_any_form(retyped):
    assert statuses({"report": retyped(filled("16", "2:1", why="I counted."))}) == ("passed", "failed")


def test_an_answer_outside_its_field_is_never_a_zero():
    assert statuses(filled().replace("Answer: ", "16\nAnswer:", 1)) == REVIEW
    assert statuses(f"1. 16\n2. 1:1\n\n{filled()}") == ("passed", "review")


@pytest.mark.parametrize(
    ("values", "why", "read"),
    [
        (("16", ""), "2 loads for 2 flops, so the ratio is 1:1", ["16", ""]),
        (("", "1:1"), "Each is loaded 16 times", ["", "1:1"]),
    ],
)
def test_one_questions_reasons_are_not_anothers_answer(values, why, read):
    sheet = re.sub(r"(Answer: \S+\nWhy:)", rf"\1 {why}", filled(*values))
    answers = [marked.criterion.answer for marked in marks(sheet).values()]
    assert [answer.value for answer in answers] == read and [bool(answer.words) for answer in answers] == [
        *map(bool, read)
    ]


@pytest.mark.parametrize(
    ("text", "warned"),
    [
        (filled("16", "1:1"), []),
        (filled("16"), [("the answer is blank", "Answer: ")]),
        (filled("lots", "1:1", why="x\n\n\n\ny"), [("a value cannot be read", "Answer: lots")]),
        (filled("", "1:1", why="It is 16 times."), [("a value is blank", "Answer: ")]),
        (
            "\n\n\n" + filled("16", "?!a").replace("Answer:", "**Answer:**"),
            [("a value cannot be read", "**Answer:** ?!a")],
        ),
        ("Q1. 16 times\n\n\n\nQ2. no idea", [("a value cannot be read", "Q2. no idea")]),
        ("Q1. 16 times", [("no answer found", None)]),
    ],
    ids=["whole", "blank", "unreadable", "only-why", "markdown", "no-sheet", "missing"],
)
def test_a_check_warns_on_the_line_of_what_it_cannot_read(text, warned):
    found = find_answers(documents(text), rubric("mp1.1"))
    warnings = [warning for marked in found for warning in marked.findings]
    assert [(x.title.partition(": ")[2], x.line and text.split("\n")[x.line - 1]) for x in warnings] == warned
    assert sum(marked.criterion.answer.is_incomplete for marked in found) == len(warned)


def test_the_sheet_beside_a_report():
    report = "1. Each element is loaded 16 times.\n2. The ratio is 1:1."
    assert statuses({"answers.txt": filled(), "report.md": report}) == RIGHT, "an untouched sheet is ignored"
    assert statuses({"answers.txt": filled("16"), "report.md": report}) == RIGHT
    assert statuses({"answers.txt": filled("16", "2:1"), "report.md": report}) == ("passed", "review")
    assert statuses({"answers.txt": filled("3", "2:1"), "plot.png": b"\x89PNG"}) == ZERO


def test_a_question_needs_only_its_text_key_and_unit(tmp_path):
    under = own_rubric(
        tmp_path,
        "questions:\n"
        "  smem: {points: 5, text: 'How much shared memory does one SM have?', key: 48, unit: KB}\n"
        "  warps: {points: 5, text: 'How many warps are in a block?', key: 8, unit: warp}",
    )
    assert statuses(filled("49152 bytes", "256 / 32 = 8 warps", under=under), under, None) == RIGHT
    assert statuses("1. It has 48 KB of shared memory.\n2. There are 8 warps in a block.", under, None) == RIGHT
    assert statuses("1. 64 KB\n2. 9 warps", under, None) == ZERO
    assert statuses("1. 48 KB per block\n2. 8 threads", under, None) == REVIEW


def test_a_check_is_the_same_for_right_and_wrong_values():
    def shown(value):
        found = find_answers(documents(filled(value, "seven-ish")), rubric("mp1.1"), KERNELS["plain"])
        return msgspec.json.encode(found).replace(value.encode(), b"").replace(b"16", b"")

    assert shown("16") == shown("17")


def test_check_reads_the_hand_outs_sheet_back(tmp_path):
    assert mmgrade("starter", tmp_path / "work", "--rubric", "tiling-worksheet").returncode == 0
    under = rubric("tiling-worksheet")
    assert (tmp_path / "work/answers.txt").read_text() == answer_sheet(under.questions)
    sheet = filled("viele", "", "(32, 32, 1)", "32 x 32", "4096", "4", "2048 * sizeof(float)", under=under)
    (tmp_path / "work/answers.txt").write_text(sheet)
    done = mmgrade("check", tmp_path / "work", "--out", tmp_path / "out")
    assert done.returncode == 0, done.stderr
    (section,) = json.loads((tmp_path / "out/result.json").read_text())["sections"]
    a, b, _, d, _ = (criterion["reason"] for criterion in section["criteria"])
    assert 'We could not read "viele" as a value.' in a and "A number looks like" in a
    assert "You left the number of blocks blank. We read the grid's dim3 as (32, 32)." in b
    assert "answers.txt:14: warning: Blocks, and the dim3 set-up: a value is blank" in done.stdout
    assert d == "We read your answer as 8192." and d in " ".join(done.stdout.split())
