"""The reader and the candidate edits, with no compiler."""

import random
import subprocess
import sys

import pytest
from support import ROOT

from grader.repair.candidates import propose
from grader.repair.edits import edited
from grader.repair.switch import SwitchedProgram, SwitchFinder
from grader.repair.syntax.program import StudentProgram
from grader.repair.syntax.tree import TooComplex, split_tokens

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


def test_comments_and_line_ends_move_nothing():
    text = (
        "__global__ void k(float* p, int n) {\r\n"
        "\t/* i <= n, 行列 🙂 */ switch (n) { case 1: break; }\r\n"
        "#pragma unroll\r\n"
        "\tfor (int i = 0; i <= n; i++) p[i] = 0; // i <= n\r\n}\r\n"
    )
    edits = [
        edited({"a.cu": text}, each.changes)["a.cu"] for each in propose(program(text)) if each.kind == "comparison"
    ]
    assert text.replace("0; i <= n", "0; i < n") in edits
    assert all(edit.split("\n")[:3] == text.split("\n")[:3] for edit in edits)


@pytest.mark.parametrize(
    ("code", "slip", "meant"),
    [
        ("for (std::size_t i = 0; i <= n; i++) p[i] = 0;", "i <= n", "i < n"),
        ("for (std::size_t i = n - 1; i >= 0; i--) p[i] = 0;", "std::size_t", "int"),
        ("auto b = cg::this_thread_block(); p[b.thread_index().x] = 0;", "b.thread_index().x", "threadIdx.y"),
        ("cg::thread_block b = cg::this_thread_block(); if (n) { p[0] = 1; b.sync(); }", "b.sync(); }", " } b.sync();"),
        ("auto at = [&](int r, int c) { return p[c * n + r]; };", "c * n + r", "r * n + c"),
        ("float s = 0, a = p[0], b = p[1]; s = s + a;", "s + a;", "s + a * b;"),
        ("switch (n) { case 1: p[0] = 1; break; default: p[n - 1] -= 2; }", "-=", "+="),
        ("using real = int; real sum = 0;", "= int", "= float"),
        ("typedef unsigned u; u x = threadIdx.x, y = threadIdx.y; p[x] = 0;", "p[x]", "p[y]"),
        ("const auto x = threadIdx.x, y = threadIdx.y; p[x] = 0;", "p[x]", "p[y]"),
        ("constexpr int T = 8; extern __shared__ float s[][T]; float (*b)[T] = s;", "= s;", "= s + T;"),
        ("for (int i = 0; i < n; ++n) p[i] = 0;", "++n", "++i"),
        ("auto sum = 0; sum += p[0];", "auto", "float"),
        ("float& cell = p[n + 1];", "n + 1", "n"),
        ("float sums[2]; for (float& sum : sums) sum = 1;", "sum = 1", "sum = 0"),
        ("__shared__ __align__(16) int tile[16][16];", "int tile", "float tile"),
        ("dim3 a(n, T);", "n, T", "T, n"),
        ("p[0] = p[(n) - (T) * 2];", "(n) - (T) * 2", "((n) - (T)) * 2"),
        ("if (n < T && T > (n)) p[0] = 0;", "T > (n)", "T >= (n)"),
        ("p[AT(1, 2)] = 0;", "(r) + T", "(r) * T"),
        ("EACH(i, n) { p[i] -= 1; }", "-=", "+="),
        ("\n#if 0\nit's {\n#elif A\nif (n) {\n#else\nif (!n) {\n#endif\n} p[0] -= 1;", "-=", "+="),
    ],
)
def test_the_edit_is_proposed_in_any_style(code, slip, meant):
    text = (
        "#define T 16\n#define AT(r, c) ((r) + T + \\\n (c))\n"
        f"template <typename U> __global__ void __launch_bounds__(T * T, 2) k(float* p, int n) {{ {code} }}\n"
    )
    edits = (edited({"a.cu": text}, each.changes)["a.cu"] for each in propose(program(text)))
    assert text.replace(slip, meant).replace(" ", "") in (edit.replace(" ", "") for edit in edits)


@pytest.mark.parametrize(
    "text", [")" * 70 + "(" * 70, "a<" * 49_000, "int a = " + "1 + " * 2000 + "1;"], ids=["brackets", "work", "depth"]
)
def test_text_past_a_limit_is_refused(text):
    with pytest.raises(TooComplex):
        program(text)


def test_tree_sitter_is_not_loaded_before_a_search():
    subprocess.run(
        [sys.executable, "-c", "import sys, grader.repair.locate; exit('tree_sitter' in sys.modules)"], check=True
    )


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
