"""Right and wrong solutions of the kinds that real classes hand in, most of them to the one-file libwb labs."""

import re
from functools import cache

import pytest
from support import ROOT, solution, write_files

import grader

MODEL = (ROOT / "reference/libwb/solution/template.cu").read_text()
KERNEL = MODEL[MODEL.index("    __shared__") : MODEL.index("}\n\nint main")]
GRID = "dim3 grid((numCColumns + TILE - 1) / TILE, (numCRows + TILE - 1) / TILE);"
FULL = {"demo": 25, "cuda_calls": 10, "thread_ids": 15, "tiling": 15}
FLAT_KERNEL = """
    int cell = blockIdx.x * blockDim.x + threadIdx.x, row = cell / numCColumns, col = cell % numCColumns;
    if (row >= numCRows) return;
    float sum = 0;
    for (int k = 0; k < numAColumns; k++) sum += A[row * numAColumns + k] * B[k * numBColumns + col];
    C[cell] = sum;
"""
pytestmark = pytest.mark.usefixtures("short_search")
rubric_named = cache(grader.load_rubric)


def changed(text, changes):
    for old, new in changes.items():
        assert old in text
        text = text.replace(old, new)
    return text


class Graded:
    def __init__(self, folder, files, rubric):
        self.files = files
        self.result = grader.grade_submission(write_files(folder, files), rubric_named(rubric), device="cpu")
        self.scores = {id: found.score for id, found in self.result.criteria.items() if id in FULL}
        self.findings = [found for found in self.result.findings if found.code != "missing-answer"]
        self.faults = [found for found in self.findings if found.severity != "note"]
        self.codes = [found.code for found in self.faults]

    def line_of(self, finding):
        return self.files[finding.file].split("\n")[finding.line - 1]


@pytest.fixture
def lab(tmp_path):
    return lambda changes, rubric="libwb": Graded(tmp_path, {"template.cu": changed(MODEL, changes)}, rubric)


def test_a_renamed_kernel_with_the_tile_count_in_floats_is_right(lab):
    loop = "for (int phase = 0; phase < ceil((float)numAColumns / TILE); phase++) { int start = phase * TILE;"
    graded = lab({"matrixMultiply": "tiles", "for (int start = 0; start < numAColumns; start += TILE) {": loop})
    assert (graded.scores, graded.findings) == (FULL, [])
    assert {graded.result.criteria[id].status for id in FULL} == {"passed"}
    assert graded.result.measured.flops_per_thread == 2 * 64


def test_a_flat_kernel_is_not_charged_for_a_grid_that_rounds_down(lab):
    launch = {GRID: "dim3 grid(numCRows * numCColumns / 256);", "dim3(TILE, TILE)": "256"}
    graded = lab({KERNEL: FLAT_KERNEL} | launch, "libwb-basic")
    assert graded.scores == {"demo": 10, "cuda_calls": 16.9, "thread_ids": 20}
    assert graded.codes == ["bad-launch"]


def test_a_kernel_with_rows_along_x_is_not_charged_for_a_grid_with_rows_along_y(lab):
    graded = lab({"blockIdx.y * TILE + y, col = blockIdx.x": "blockIdx.x * TILE + y, col = blockIdx.y"})
    assert graded.scores == FULL | {"demo": 10, "cuda_calls": 8.8}
    assert graded.codes == ["bad-launch"]


def test_a_tiled_kernel_is_not_charged_for_the_loads_of_spare_blocks(lab):
    graded = lab({GRID: "dim3 grid(5 * (numCColumns + TILE - 1) / TILE, (numCRows + TILE - 1) / TILE * 5);"})
    assert graded.scores == FULL
    assert [(found.code, found.severity) for found in graded.faults] == [("no-reuse", "warning")]


def test_a_warm_up_into_a_spare_buffer_is_not_counted_twice(lab):
    launch = re.search(r"matrixMultiply<<<[^;]*;", MODEL)[0]
    warm_up = f"float* spare; cudaMalloc(&spare, bytesC); {launch.replace('deviceC', 'spare')} cudaFree(spare);"
    graded = lab({launch: warm_up + launch})
    assert (graded.scores, graded.codes, graded.result.measured.loads_per_element) == (FULL, [], 64 / 16)


def test_a_typo_in_the_host_does_not_hide_the_tile_size(lab):
    graded = lab({"TILE 16": "TILE 32", "dim3 grid": "dim grid"})
    assert (graded.scores["thread_ids"], graded.scores["tiling"]) == (15, 15)
    assert set(graded.codes) == {"compile-error"}


def test_a_grid_too_large_to_interpret_goes_to_review_and_is_not_called_endless(lab):
    graded = lab({GRID: "dim3 grid = numARows == 75 ? dim3(300, 300) : dim3(5, 5);"})
    assert graded.codes == ["unsupported"] and "<<<" in graded.line_of(graded.faults[0])
    assert graded.result.criteria["demo"].status == "review"


def test_wrong_sides_for_the_product_are_one_mistake(lab):
    graded = lab({"numCColumns = numBColumns": "numCColumns = numAColumns"})
    assert graded.scores == FULL | {"demo": 10, "cuda_calls": 8.8}
    (fault,) = graded.faults
    assert "is 32 x 96, and it should be 32 x 64" in fault.message
    assert "matrix-names" in [found.code for found in graded.findings]


def test_sides_left_at_zero_are_one_mistake(lab):
    graded = lab({"numCRows = numARows, numCColumns = numBColumns": "numCRows = 0, numCColumns = 0"})
    assert graded.scores == FULL | {"demo": 0, "cuda_calls": 8}
    assert "P is 0 x 0" in graded.faults[0].message


def test_a_skeleton_s_main_that_hands_over_no_cells_is_graded(lab):
    main = MODEL[MODEL.index("    int numCRows = numARows") : MODEL.index("    return 0;")]
    graded = lab(
        {main: "    float* hostC = hostA;\n    wbSolution(args, hostC, 0, 0);\n", "float sum = 0;": "flaot sum;"}
    )
    assert graded.result.status == "review"
    assert "compile-error" in graded.codes


def test_a_host_function_named_like_a_built_in_one_is_explained(lab):
    helper = "int ceil(int a, int b) { return (a + b - 1) / b; }\n__global__"
    graded = lab({"__global__": helper, "start < numAColumns": "start < TILE * ceil(numAColumns, TILE)"})
    (fault,) = graded.faults
    assert "__device__" in fault.title and "ceil(numAColumns" in graded.line_of(fault)


def test_the_allocation_that_is_too_small_is_the_one_shown(lab):
    graded = lab({"bytesB = sizeof(float) * numBRows * numBColumns": "bytesB = bytesA"})
    (fault,) = graded.faults
    assert fault.code == "bad-allocation" and "&deviceB" in graded.line_of(fault)


@pytest.mark.parametrize(
    ("changes", "code", "words"),
    [
        ({"wbSolution(args, hostC": "wbSolution(args, deviceC"}, "device-pointer-on-host", "cudaMalloc"),
        ({"wbSolution(args, hostC, numCRows, numCColumns);": ""}, "wrong-result", "wbSolution"),
        ({"(float*)calloc(numCRows * numCColumns, sizeof(float))": "NULL"}, "bad-copy", "null pointer"),
    ],
)
def test_a_result_that_is_not_handed_over_is_traced_to_its_cause(lab, changes, code, words):
    graded = lab(changes)
    assert graded.scores == FULL | {"demo": 0, "cuda_calls": 8}
    assert graded.codes[0] == code and words in graded.faults[0].message


def test_returning_at_a_failed_call_is_like_exiting_there(lab):
    graded = lab({"cudaMalloc(&deviceB, bytesB);": "if (cudaMalloc((void**)0, bytesB) != cudaSuccess) return -1;"})
    assert graded.codes[0] == "bad-allocation"
    assert graded.result.criteria["cuda_calls"].status == "review"
    assert graded.scores["thread_ids"] == 15


def test_an_early_return_is_shown_as_the_cause_of_an_empty_tile(lab, monkeypatch):
    monkeypatch.undo()  # the cure comes late in the search
    graded = lab({"float sum = 0;": "if (row >= numCRows || col >= numCColumns) return;\nfloat sum = 0;"})
    assert graded.scores == FULL | {"demo": 10, "thread_ids": 11.1}
    assert graded.codes == ["divergent-barrier"] and "return;" in graded.line_of(graded.faults[0])


def test_two_missing_guards_are_two_findings(lab, monkeypatch):
    monkeypatch.undo()  # the cure comes late in the search
    graded = lab({"row < numARows && ": "", "if (row < numCRows && col < numCColumns) ": ""})
    assert graded.scores == FULL | {"demo": 10, "thread_ids": 11.1}
    load, store = sorted(graded.faults, key=lambda fault: fault.line)
    assert "As[y][x] =" in graded.line_of(load) and "= sum;" in graded.line_of(store)


def test_a_leak_in_another_courses_starter_is_shown_on_the_students_line(tmp_path):
    files = solution()
    host = re.sub(r"cudaFree\([^;]*;", "", files["matrixmul.cu"])
    files["matrixmul.cu"] = re.sub(r"\)\s*\{", ") { (void)0;", host).replace("cudaMalloc(", "(void)cudaMalloc(")
    graded = Graded(tmp_path, files, "mp1.1")
    (leak,) = graded.faults
    assert leak.code == "leak" and "= AllocateDeviceMatrix(" in graded.line_of(leak)


def test_a_forgotten_free_is_mentioned_beside_one_that_fails(lab):
    graded = lab({"cudaFree(deviceA);": "cudaFree(&deviceA);", "cudaFree(deviceC);": ""})
    assert graded.scores == FULL | {"cuda_calls": 9}
    assert graded.codes == ["bad-free", "leak"]
