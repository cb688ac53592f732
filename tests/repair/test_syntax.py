"""The reader and the candidate edits, with no compiler."""

import random

from support import ROOT

from grader.repair.candidates import propose
from grader.repair.edits import edited
from grader.repair.switch import SwitchedProgram, SwitchFinder
from grader.repair.syntax.program import StudentProgram
from grader.repair.syntax.tree import split_tokens

TILED = (ROOT / "reference/libwb/solution/template.cu").read_text()
STARTER = {"a.cu": (ROOT / "reference/libwb/starter/template.cu").read_text()}


def program(text, starter=None):
    return StudentProgram({"a.cu": text}, ["a.cu"], starter or {})


def test_names_are_known_by_the_part_that_they_play():
    read = program(TILED)
    store = next(node for node in read.own_nodes if node.text == "row * numCColumns + col")
    parts = {integer.text: integer.part for integer in read.names.integers(store)}
    assert (parts["row"], parts["x"], parts["TILE"], parts["numARows"]) == ("position.y", "thread.x", "tile", "side")
    assert "threadIdx.x" not in parts, "x is the same value"
    assert "start" not in parts, "its loop has ended"


def test_comments_line_ends_and_unknown_statements_move_nothing():
    text = (
        "__global__ void k(float* p, int n) {\r\n"
        "\t/* i <= n */ switch (n) { case 1: break; }\r\n"
        "#pragma unroll\r\n"
        "\tfor (int i = 0; i <= n; i++) p[i] = 0; // i <= n\r\n}\r\n"
    )
    edits = [
        edited({"a.cu": text}, each.changes)["a.cu"] for each in propose(program(text)) if each.kind == "comparison"
    ]
    assert text.replace("0; i <= n", "0; i < n") in edits
    assert all(edit.split("\n")[:3] == text.split("\n")[:3] for edit in edits)


def test_no_edit_moves_a_line_or_touches_the_starter():
    given = {line for line in STARTER["a.cu"].split("\n") if "wb" in line or "calloc" in line}
    candidates = propose(program(TILED, STARTER))
    assert len({each.kind for each in candidates}) > 15
    for candidate in candidates:
        lines = edited({"a.cu": TILED}, candidate.changes)["a.cu"].split("\n")
        assert len(lines) == TILED.count("\n") + 1
        assert given <= set(lines), candidate


def test_damaged_code_is_read_without_an_error():
    chance, tokens = random.Random(0), split_tokens(TILED)
    for _ in range(12):
        text = TILED
        for token in sorted(chance.sample(tokens, 6), key=lambda token: -token.start):
            text = text[: token.start] + chance.choice(["", "(", "}", ";", "<<<", "[", "?", '"']) + text[token.end :]
        read = program(text)
        finder = SwitchFinder(read)
        edits = [found for candidate in propose(read)[::40] if (found := finder.alternatives(candidate))]
        assert len(SwitchedProgram({"a.cu": text}, edits).sources["a.cu"]) >= len(text)
