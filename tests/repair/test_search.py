"""The line to change, from the upload to the report."""

import json
import re
from functools import cache

import pytest
from msgspec.structs import replace
from support import ROOT, mmgrade, solution

from grader import load_rubric
from grader.grading import examine, judge, suggested_edits
from grader.intake import Submission
from grader.records import Place
from grader.repair import descent, locate, search
from grader.repair.records import Mistake
from grader.result import MatrixElement
from grader.wording import sentence

KERNEL = (ROOT / "reference/kernel/solution/kernel.cu").read_text()
FEW_SHAPES = """\
format: 1
name: few-shapes
extends: kernel
code:
  size: 32
  other_sizes: [[5, 9, 11]]
  inputs: {long-inner-side: null, ragged-square: null, ragged-wide: null, ragged-tall: null}
"""


@pytest.fixture(scope="module")
def rubric(tmp_path_factory):
    path = tmp_path_factory.mktemp("rubric") / "rubric.yaml"
    path.write_text(FEW_SHAPES)
    return replace(load_rubric(path), questions={})


@pytest.fixture(scope="module")
def examined(rubric):
    @cache
    def examined(*edits):
        text = KERNEL
        for old, new in zip(edits[::2], edits[1::2], strict=True):
            assert old in text
            text = text.replace(old, new)
        return examine(Submission("ada", "", {"kernel.cu": text}), rubric, "cpu")

    return examined


def errors(result):
    return [found for found in result.findings if found.severity == "error"]


def marked(result, found):
    return result.details.sources[found.file].split("\n")[found.line - 1][slice(*found.columns)]


def test_what_one_edit_cures_is_one_finding_on_its_token(examined, rubric):
    evidence = examined("k * cols + col", "k * rows + col")
    result, without = judge(evidence, rubric), judge(replace(evidence, repairs={}), rubric)
    (error,) = errors(result)
    assert (error.line, marked(result, error)) == (9, "rows")
    assert sum(cost.points for cost in error.costs) == pytest.approx(result.max_score - result.score)
    assert result.sections == without.sections
    assert {found.code for found in result.findings} == {found.code for found in without.findings}
    assert all(found.line is None for found in errors(without) if found.code == "size-dependent")


def test_the_finding_says_where_the_fault_showed(examined, rubric):
    result = judge(examined("k < inner", "k <= inner"), rubric)
    (error,) = errors(result)
    assert (error.code, error.line, marked(result, error), error.seen_at.line) == ("out-of-bounds", 8, "<=", 9)
    assert MatrixElement("N", 32, 0) in result.details.pictures.stray_reads


@pytest.mark.parametrize(
    ("edits", "marks"),
    [
        (("k * cols + col", "k * rows + col", "P[row * cols", "P[row * inner"), {9: "rows", 10: "inner"}),
        (
            ("+ threadIdx.y", "+ threadIdx.x", "k < inner", "k > inner", "= sum;", "= -sum;"),
            {4: "threadIdx.x", 8: ">", 10: "-sum"},
        ),
        (("blockIdx.y *", "blockDim.y *", "blockIdx.x *", "blockDim.x *"), {4: "blockDim", 5: "blockDim"}),
        (("float sum", "int sum", "N[k * cols + col]", "fabsf(N[k * cols + col])"), {7: "int", 9: "fabsf"}),
    ],
    ids=["two-strides", "three-that-hide-each-other", "one-slip-in-x-and-in-y", "a-sum-of-ints"],
)
def test_each_of_several_mistakes_has_its_own_line_and_its_share_of_the_cost(examined, rubric, edits, marks):
    evidence = examined(*edits)
    result = judge(evidence, rubric)
    assert len(errors(result)) == len(marks)
    assert {error.line: marked(result, error) for error in errors(result)} == marks
    costs = [sum(cost.points for cost in error.costs) for error in errors(result)]
    assert all(costs) and sum(costs) == pytest.approx(result.max_score - result.score)
    assert result.sections == judge(replace(evidence, repairs={}), rubric).sections
    assert suggested_edits(evidence, rubric)[0].scores == {"demo": 25, "thread_ids": 40}


def test_a_mistake_is_named_beside_one_that_no_edit_mends(examined, rubric, monkeypatch):
    monkeypatch.setattr(descent, "MOST_WORK", 2000)
    result = judge(examined("+ threadIdx.y", "+ threadIdx.x", "sum = 0;", "sum = fmaxf(7, 9);"), rubric)
    (named,) = [error for error in errors(result) if error.line]
    assert named.line == 4 and "does not yet make your code right" in named.message and named.costs
    costs = [cost.points for error in errors(result) for cost in error.costs]
    assert sum(costs) == pytest.approx(result.max_score - result.score)


def test_products_that_the_optimiser_drops_are_no_sign_of_progress(examined, rubric, monkeypatch):
    monkeypatch.setattr(descent, "MOST_WORK", 3000)
    result = judge(examined("sum +=", "sum =", "sum = 0;", "sum = 0; rows = min(rows, 3 * 3 + 4 * 1);"), rubric)
    assert {error.line for error in errors(result)} - {None} <= {7, 9} and any(error.line for error in errors(result))


def test_two_mistakes_on_a_line_are_one_finding_that_says_so(examined, rubric):
    (error,) = errors(judge(examined("k = 0; k < inner", "k = 1; k <= inner"), rubric))
    assert (error.line, error.columns) == (8, None) and "more than one change" in error.message


@pytest.mark.parametrize(
    ("lines", "kinds"),
    [
        (("x = tx + width;", "x = tx + bx;", "x = tx + bx * width;"), ("size", "missing-factor")),
        (("s += M[r * h];", "s += M[r * w];", "s += M[i * w] * N[k];"), ("size", "product")),
    ],
)
def test_a_detour_on_a_line_is_no_second_change_and_does_not_choose_the_question(lines, kinds):
    first, later = (Mistake((kind,), Place("a.cu", 1), None, ()) for kind in kinds)
    assert descent._joined(first, later, [{"a.cu": line} for line in lines]).kinds == later.kinds


def test_a_sum_of_ints_and_a_missing_factor_each_get_their_own_question():
    rubric = replace(load_rubric("mp1.1"), questions={})
    sources = {path.name: path.read_text() for path in (ROOT / "submissions/textbook").glob("*.cu")}
    kernel = sources["matrixmul_kernel.cu"].replace("float sum", "int sum").replace(" * N.elements", "; // ")
    upload = Submission("ada", "", rubric.code.starter | sources | {"matrixmul_kernel.cu": kernel})
    hints = {error.line: error.hint for error in errors(judge(examine(upload, rubric, "cpu"), rubric))}
    assert hints == {12: sentence("repair.precision"), 14: sentence("repair.product")}


def test_a_hazard_that_no_edit_explains_is_no_error_on_its_line(examined, rubric, monkeypatch):
    monkeypatch.setattr(descent, "MOST_WORK", 1)
    result = judge(examined("int k = 0", "int k = -3"), rubric)
    assert {(error.code, error.line) for error in errors(result) if error.seen_at} >= {("out-of-bounds", None)}
    assert not any(error.line for error in errors(result))


def test_staff_see_the_edit_and_what_it_would_earn(examined, rubric):
    (edit,) = suggested_edits(examined("k < inner", "k <= inner"), rubric)
    assert (edit.file, edit.line, edit.sources["kernel.cu"], edit.mends_build) == ("kernel.cu", 8, KERNEL, False)
    assert "+    for (int k = 0; k < inner; k++)" in edit.diff
    assert edit.scores == {"demo": 25, "thread_ids": 40}


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("blockDim.x + threadIdx", "blockDim.x + threadidx", 5),
        ("sum = 0;", "sum = 0", 7),
        ("col] = sum", "col = sum", 10),
    ],
)
def test_a_typo_is_mended_for_the_staff_and_still_costs_the_student(examined, rubric, old, new, line):
    evidence = examined(old, new)
    (edit,) = suggested_edits(evidence, rubric)
    assert (edit.sources["kernel.cu"], edit.mends_build, edit.scores["demo"]) == (KERNEL, True, 25)
    result = judge(evidence, rubric)
    assert (result.score, errors(result)[0].code, errors(result)[0].line) == (0, "compile-error", line)


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("float sum", "float\u00a0sum", 7),
        ("    ", "\u00a0 \u00a0 ", 4),
        ("sum = 0;", "sum = 0\uff1b // \u201cnone yet\u201d", 7),
        ("k++)", "k++\uff09", 8),
        ("] * N", "] \u00d7 N", 9),
        ("sum +=", "sum\u200b +=", 9),
    ],
)
def test_a_character_that_only_looks_plain_is_named_and_mended(examined, rubric, old, new, line):
    evidence = examined(old, new)
    (edit,) = suggested_edits(evidence, rubric)
    assert edit.scores["demo"] == 25 and ("\u201c" in edit.sources["kernel.cu"]) == ("\u201c" in new)
    (error,) = errors(judge(evidence, rubric))
    assert (error.line, error.hint) == (line, sentence("repair.character"))


@pytest.mark.parametrize(
    ("edits", "lines"),
    [(("float sum", "flaot sum"), [7]), (("threadIdx.x", "threadidx.x", "sum +=", "sun +="), [5, 9])],
)
def test_an_error_that_follows_from_a_typo_is_only_a_note(examined, rubric, edits, lines):
    assert [found.line for found in errors(judge(examined(*edits), rubric))] == lines


def test_zeroing_the_wrong_tile_is_one_mistake():
    rubric = replace(load_rubric("libwb"), questions={})
    right = (ROOT / "reference/libwb/solution/template.cu").read_text()
    load = re.search(r"(\w+)(\[y\]\[x\]) = (.*) \? (A\[.*) : 0[.f0]*;", right)
    slipped = right.replace(load[0], f"if ({load[3]}) {load[1]}{load[2]} = {load[4]};\nelse Bs{load[2]} = 0;")
    result = judge(examine(Submission("ada", "", {"template.cu": slipped}), rubric, "cpu"), rubric)
    assert [marked(result, found) for found in errors(result)] == ["Bs"]


def test_a_failed_free_is_not_said_to_spoil_the_product():
    rubric = replace(load_rubric("mp1.1"), questions={})
    sources = rubric.code.starter | solution(edit={"Free(Md.elements": "Free(&Md"})
    (error,) = errors(judge(examine(Submission("ada", "", sources), rubric, "cpu"), rubric))
    assert "makes every CUDA call succeed" in error.message and "product" not in error.message


def test_with_no_cure_a_cell_is_traced_and_no_line_is_blamed(examined, rubric, monkeypatch):
    monkeypatch.setattr(descent, "MOST_WORK", 1)
    result = judge(examined("k * cols + col", "(k * 7 % inner ^ 1) % inner * cols + col"), rubric)
    cell = result.details.traced_cell
    assert cell.shape == (5, 9, 11) and cell.thread == (cell.column, cell.row, 0)
    assert [set(pair) for pair in cell.products] == [
        {MatrixElement("M", cell.row, k), MatrixElement("N", (k * 7 % 9 ^ 1) % 9, cell.column)} for k in range(9)
    ]
    assert errors(result) and all(found.line is None for found in errors(result))


def test_right_code_is_not_searched(examined, monkeypatch):
    monkeypatch.setattr(descent, "EditSearch", lambda *_: pytest.fail("it searched"))
    monkeypatch.setattr(locate, "trace_wrong_cell", lambda *_: pytest.fail("it traced"))
    assert examined("sum", "total").repairs == {}


@pytest.mark.parametrize(("copy", "is_searched"), [("", False), ("CopyToDeviceMatrix(Pd, P);", True)])
def test_a_copy_that_was_never_tried_is_not_searched_for(copy, is_searched):
    rubric = replace(load_rubric("mp1.1"), questions={})
    sources = {path.name: path.read_text() for path in (ROOT / "submissions/result-not-copied").glob("*.cu")}
    sources["matrixmul.cu"] = sources["matrixmul.cu"].replace("(Md, Nd, Pd);", f"(Md, Nd, Pd); {copy}")
    evidence = examine(Submission("ada", "", rubric.code.starter | sources), rubric, "cpu")
    assert bool(evidence.repairs) == is_searched and errors(judge(evidence, rubric))[0].line == 49
    assert ("to the device or back" in errors(judge(evidence, rubric))[0].hint) == is_searched


def test_a_failure_of_the_search_costs_no_grade(examined, rubric, monkeypatch, caplog):
    monkeypatch.setattr(search, "propose", lambda _: 1 / 0)
    result = judge(examined("k < inner", "k < inner + 1"), rubric)
    assert result.sections == judge(examined("k < inner", "k <= inner"), rubric).sections
    assert "ZeroDivisionError" in caplog.text


def test_a_fault_that_only_a_hidden_input_shows_is_not_searched_for(tmp_path):
    (tmp_path / "rubric.yaml").write_text(FEW_SHAPES + "  hidden: {seed: a long secret , count: 4}\n")
    rubric = replace(load_rubric(tmp_path / "rubric.yaml"), questions={})
    source = KERNEL.replace("= sum;", "= fminf(sum, 1e4f);")  # only the large values of a hidden input come near
    evidence = examine(Submission("ada", "", {"kernel.cu": source}), rubric, "cpu")
    assert (evidence.repairs, evidence.traced_cells) == ({}, {})
    assert [found.line for found in errors(judge(evidence, rubric))] == [None]


@pytest.mark.parametrize("finds_line", [True, False])
def test_check_gives_the_place_if_the_rubric_allows_and_never_the_edit(tmp_path, finds_line):
    (tmp_path / "rubric.yaml").write_text(f"{FEW_SHAPES}check_finds_line: {finds_line}\n")
    (upload := tmp_path / "upload").mkdir()
    (upload / "kernel.cu").write_text(KERNEL.replace("k < inner", "k < rows"))
    run = mmgrade("check", upload, "--rubric", tmp_path / "rubric.yaml", "--device", "cpu", "--out", tmp_path / "out")
    written = [path.read_text() for path in (tmp_path / "out").rglob("*.*")]
    result = json.loads(next((tmp_path / "out").rglob("result.json")).read_text())
    assert (result["findings"][0]["line"] == 8) is finds_line
    assert len(written) >= 2 and not any("< inner" in text or "&lt; inner" in text for text in (*written, run.stdout))


def test_the_loop_of_an_endless_kernel_is_mended_first(examined, rubric):
    result = judge(examined("k < inner", "row < inner", "P[row * cols", "P[row * inner"), rubric)
    assert {error.line: marked(result, error) for error in errors(result)} == {8: "row", 10: "inner"}


def test_a_grid_too_vast_to_run_is_still_traced_to_its_line():
    rubric = replace(load_rubric("libwb"), questions={})
    right = (ROOT / "reference/libwb/solution/template.cu").read_text()
    vast = re.sub(r"\((numC\w+ \+ TILE - 1)\) / TILE", r"\1 / TILE", right)
    result = judge(examine(Submission("ada", "", rubric.code.starter | {"template.cu": vast}), rubric, "cpu"), rubric)
    (cause,) = [found for found in result.findings if found.severity != "note"]
    assert result.criteria["demo"].status == "review" and "dim3 grid" in vast.split("\n")[cause.line - 1]


def test_a_refused_launch_is_the_symptom_though_ours_fails_too():
    rubric = replace(load_rubric("libwb"), questions={})
    sources = {"template.cu": (ROOT / "reference/libwb/solution/template.cu").read_text().replace("TILE 16", "TILE 64")}
    rubric = replace(
        rubric,
        criteria=replace(rubric.criteria, cuda_calls=None, tiling=None, demo=replace(rubric.criteria.demo, points=5)),
    )
    (error,) = errors(judge(examine(Submission("ada", "", rubric.code.starter | sources), rubric, "cpu"), rubric))
    assert (error.code, error.line) == ("bad-launch", 3) and "threads in a block" in error.hint


def test_a_block_too_large_is_named_beside_another_mistake():
    rubric = replace(load_rubric("tiled"), questions={})
    sources = {path.name: path.read_text() for path in (ROOT / "reference/tiled/solution").glob("*.cu")}
    kernel = sources["matrixmul_kernel.cu"].replace("TILE 16", "TILE 64").replace("float sum", "int sum")
    upload = Submission("ada", "", rubric.code.starter | sources | {"matrixmul_kernel.cu": kernel})
    assert sorted(error.line for error in errors(judge(examine(upload, rubric, "cpu"), rubric))) == [6, 14]


@pytest.mark.parametrize("arguments", ["M, M, P, rows, inner, cols", "M, N, P, inner, rows, cols"])
def test_a_wrong_argument_is_named_and_not_made_up_for_in_the_kernel(arguments):
    rubric = replace(load_rubric("launcher"), questions={})
    right = (ROOT / "reference/launcher/solution/matmul.cu").read_text()
    slipped = right.replace(">(M, N, P, rows, inner, cols", f">({arguments}").replace("k < inner", "k > inner")
    result = judge(examine(Submission("ada", "", {"matmul.cu": slipped}), rubric, "cpu"), rubric)
    assert sorted(error.line for error in errors(result)) == [8, 17]
