"""Several graded parts, sizes that follow the declaration, and what a faulty rubric is told."""

import pytest
from support import ROOT, write_files

import grader
from grader.model_solution import check_model_solution
from grader.rubric.handout import handout_files
from grader.rubric.inputs import demo_inputs
from grader.rubric.schema import shape_of

SOLUTION = (ROOT / "reference/launcher/solution/matmul.cu").read_text()


def in_namespace(name, source):
    return f"namespace {name} {{\n{source}}}\n"


def test_parts_have_their_own_criteria_and_one_total(rubric_of, grade):
    parts = {
        "plain": {"title": "Plain", "code": {"call": {"function": "plain::matmul"}, "kernel": "plain::matmul_kernel"}},
        "tiled": {
            "code": {"call": {"function": "tiled::matmul"}, "kernel": "tiled::matmul_kernel"},
            "criteria": {"thread_ids": None, "tiling": {"points": 10}},
        },
        "left-out": {"code": {"call": {"function": "empty"}, "kernel": "third"}, "criteria": {"demo": {"points": 5}}},
    }
    rubric = rubric_of(parts=parts)
    empty = "void empty(const float*, const float*, float*, int, int, int) {}\n"
    result = grade(rubric, {"matmul.cu": in_namespace("plain", SOLUTION) + in_namespace("tiled", SOLUTION) + empty})
    assert {id: (criterion.score, criterion.max_score) for id, criterion in result.criteria.items()} == {
        "plain.demo": (25, 25),
        "plain.thread_ids": (40, 40),
        "tiled.demo": (25, 25),
        "tiled.tiling": (0, 10),
        "left-out.demo": (0, 5),
        "left-out.thread_ids": (0, 40),  # another part's kernel does not stand in
    }
    assert rubric.max_scores == {id: criterion.max_score for id, criterion in result.criteria.items()}
    assert (result.score, result.max_score) == (90, 145)
    assert [(section.id, section.title) for section in result.sections][:2] == [("plain", "Plain"), ("tiled", "tiled")]
    assert [found.parts for found in result.findings if found.code == "no-reuse"] == [("tiled",)]


@pytest.mark.parametrize("example", ["uw-me759", "hpml"])
def test_a_hand_out_declares_the_same_runs(example, tmp_path):
    rubric = grader.load_rubric(ROOT / "examples" / example / "rubric.yaml")
    files = handout_files(rubric)
    handed = grader.load_rubric(write_files(tmp_path, files) / "rubric.yaml")
    assert handed.max_scores == rubric.max_scores
    assert "__syncthreads" not in "".join(files.values())
    for ours, theirs in zip(rubric.graded_parts.values(), handed.graded_parts.values(), strict=True):
        assert (ours.code.call, ours.code.launch, ours.code.other_sizes) == (
            theirs.code.call,
            theirs.code.launch,
            theirs.code.other_sizes,
        )
        assert [each.encoded() for each in demo_inputs(ours.code)] == [
            each.encoded() for each in demo_inputs(theirs.code)
        ]


@pytest.mark.parametrize(("square", "multiple"), [(True, 1), (False, 32), (True, 48), (False, 128)])
def test_every_shape_obeys_square_and_multiple_of(square, multiple, tmp_path):
    text = f"extends: launcher\ncode: {{square: {square}, multiple_of: {multiple}, hidden: {{seed: 1}}}}"
    code = grader.load_rubric(write_files(tmp_path, {"r.yaml": text}) / "r.yaml").code
    shapes = [*map(shape_of, (code.size, *code.other_sizes, *code.large_sizes)), *(x.shape for x in demo_inputs(code))]
    assert all(side % multiple == 0 for shape in shapes for side in shape)
    assert all(len(set(shape)) == 1 for shape in shapes) == square
    assert any(max(shape_of(size)) > multiple for size in (code.size, *code.other_sizes))


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ({"call": {"parameters": ["m", "N", "p"]}}, "must hold n once"),
        ({"call": {"parameters": ["m", "n", "p", "width"]}}, "width is not a constant"),
        ({"type": {"m": "int"}}, "int cannot be mixed"),
        ({"type": "long"}, "code.type"),
        ({"padding": 2}, "code.padding: needs lda"),
        ({"alpha": 2}, "code.alpha: is never passed"),
        ({"call": {"function": "f(); g"}}, "code.call.function"),
    ],
)
def test_a_faulty_declaration_is_refused_by_its_key(code, message, rubric_of):
    with pytest.raises(grader.UsageError, match=message):
        rubric_of(code=code)


def test_blank_parts_and_defines_and_the_instructors_own_files_are_kept(tmp_path):
    text = """
        extends: launcher
        code: {defines: {FAST, TILE: 16}, inputs: {mine: {m: ones.txt, n: ones.txt, size: 2}}, size: 8}
        parts:
          plain:
          wide: {code: {type: double}}
    """
    rubric = grader.load_rubric(write_files(tmp_path, {"r.yaml": text, "ones.txt": "1 1 1 1"}) / "r.yaml")
    assert list(rubric.parts) == ["plain", "wide"]
    for part in rubric.parts.values():
        assert part.code.defines == {"FAST": 1, "TILE": 16}
        assert demo_inputs(part.code)[-1].m.tolist() == [[1, 1], [1, 1]]


def test_an_input_whose_product_overflows_its_type_is_refused_by_name(rubric_of, tmp_path):
    write_files(tmp_path, {"big.txt": "300 300 300 300"})
    with pytest.raises(grader.UsageError, match=r"code\.inputs\.big: its product is outside the range"):
        rubric_of(code={"type": "half", "inputs": {"big": {"m": "big.txt", "n": "big.txt", "size": 2}}})


DRIVER = """\
extern "C" void mmgrade_multiply(float* m, float* n, float* p, int rows, int inner, int cols) {
    float *a, *b, *c;
    cudaMalloc(&a, 4 * rows * inner), cudaMalloc(&b, 4 * inner * cols), cudaMalloc(&c, 4 * rows * cols);
    cudaMemcpy(a, m, 4 * rows * inner, cudaMemcpyHostToDevice);
    cudaMemcpy(b, n, 4 * inner * cols, cudaMemcpyHostToDevice);
    matmul(a, b, c, rows, inner, cols);
    cudaMemcpy(p, c, 4 * rows * cols, cudaMemcpyDeviceToHost);
}
"""


@pytest.mark.parametrize(
    ("code", "solution", "message"),
    [
        ({"driver": "typo.cpp"}, SOLUTION, r"code.driver: typo.cpp, line 6: .*matmull"),
        ({"call": {"parameters": ["m", "n", "p", "rows"]}}, SOLUTION, r"code.call: does not fit .* matmul.cu, line 13"),
        ({}, SOLUTION.replace("sum = 0;", "sum = 0"), r"matmul.cu, line [78]: .*expected"),
        ({}, SOLUTION.replace("k < inner", "k <= inner"), r"earns .* matmul.cu, line [89]: "),
    ],
    ids=["driver", "call", "typo", "hazard"],
)
def test_a_model_solution_that_fails_is_told_the_true_cause(code, solution, message, rubric_of, tmp_path):
    write_files(tmp_path, {"typo.cpp": DRIVER.replace("matmul(", "matmull(")})
    with pytest.raises(grader.UsageError, match=message):
        check_model_solution(rubric_of(code=code, solution={"matmul.cu": solution}), "cpu")
