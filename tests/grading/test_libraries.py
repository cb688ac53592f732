"""A library's product is never the student's, and checking against one costs nothing."""

import pytest
from support import ROOT, write_files

import grader
from grader import grading
from grader.intake import read_path

MODEL = (ROOT / "reference/launcher/solution/matmul.cu").read_text()
LAUNCH = "matmul_kernel<<<grid, block>>>(M, N, P, rows, inner, cols);"
RUBRIC = """{format: 1, name: own, extends: launcher, questions: null,
    code: {other_sizes: [[3, 1, 2]], large_sizes: [900], max_side: 900,
    inputs: {long-inner-side: null, ragged-square: null, ragged-tall: null, ragged-wide: null}}}"""
HELPERS = """#include <cublas_v2.h>
#include <vector>
#define SCRATCH(name, count) float* name; cudaMalloc(&name, sizeof(float) * count)
#define EACH(count) <<<(count + 255) / 256, 256>>>
#define GEMM(m, n, p) \\
    cublasSgemm(handle(), CUBLAS_OP_N, CUBLAS_OP_N, cols, rows, inner, &ONE, n, cols, m, inner, &ZERO, p, cols)
const float ONE = 1, ZERO = 0, MINUS = -1;
cublasHandle_t handle() { static cublasHandle_t h; if (!h) cublasCreate(&h); return h; }
"""
COPY = """__global__ void copy(const float* from, float* to, int count)
{ int i = blockIdx.x * 256 + threadIdx.x; if (i < count) to[i] = from[i]; }
"""
# It does all the multiplications, and keeps none of them.
BUSY_COPY = """
__global__ void busy(const float* M, const float* N, const float* T, float* P, int count, int inner, int cols) {
    int i = blockIdx.x * 256 + threadIdx.x;
    if (i >= count) return;
    float sum = 0;
    for (int k = 0; k < inner; ++k) sum += M[i / cols * inner + k] * N[k * cols + i % cols];
    P[i] = sum == 12345.678f ? sum : T[i];
}
"""
BUSY = "busy EACH(rows * cols)(M, N, T, P, rows * cols, inner, cols);"
CHECK = f"""{LAUNCH}
    SCRATCH(T, rows * cols);
    float gap, size;
    GEMM(M, N, T);
    cublasSnrm2(handle(), rows * cols, T, 1, &size), cublasSaxpy(handle(), rows * cols, &MINUS, P, 1, T, 1);
    cublasSnrm2(handle(), rows * cols, T, 1, &gap), cudaFree(T);
    if (gap > 1e-3 * size) exit(1);"""
THRUST = """thrust::tabulate(thrust::device, P, P + rows * cols, [=] __device__(int i) {
        float sum = 0;
        for (int k = 0; k < inner; ++k) sum += M[i / cols * inner + k] * N[k * cols + i % cols];
        return sum; });"""


def graded(folder, body, above=""):
    text = HELPERS + above + MODEL.replace(LAUNCH, body)
    rubric = grader.load_rubric(write_files(folder, {"rubric.yaml": RUBRIC}) / "rubric.yaml")
    upload = read_path(write_files(folder / "work", {"matmul.cu": text}), rubric)
    result = grading.grade(upload, rubric, "cpu", "edited-copy").result
    lines = [text.splitlines()[each.line - 1] for each in result.findings if each.code == "computed-by-library"]
    return result, lines


@pytest.mark.parametrize(
    ("body", "above", "at"),
    [
        ("GEMM(M, N, P);", "", "GEMM("),
        (
            f"""SCRATCH(A, rows * inner); SCRATCH(B, inner * cols); SCRATCH(T, rows * cols);
            copy EACH(rows * inner)(M, A, rows * inner); copy EACH(inner * cols)(N, B, inner * cols);
            GEMM(A, B, T);
            {BUSY} cudaFree(A), cudaFree(B), cudaFree(T);""",
            COPY + BUSY_COPY,
            "GEMM(",
        ),
        (THRUST, "#include <thrust/tabulate.h>\n", "thrust::tabulate"),
    ],
    ids=["plain", "between-busy-kernels", "thrust"],
)
def test_a_librarys_product_earns_nothing(tmp_path, body, above, at):
    result, lines = graded(tmp_path, body, above)
    assert (result.criteria["demo"].score, result.criteria["demo"].status) == (0, "failed")
    assert len(lines) == 1 and at in lines[0]


def test_a_librarys_product_is_seen_if_it_is_used_only_when_large(tmp_path):
    body = f"if (rows < 850) {LAUNCH}\nelse {{ SCRATCH(T, rows * cols);\nGEMM(M, N, T);\n{BUSY} cudaFree(T); }}"
    result, lines = graded(tmp_path, body, BUSY_COPY)
    assert result.status == "graded" and result.score < result.max_score - 2
    assert lines == ["GEMM(M, N, T);"]


def test_a_person_decides_if_code_stops_without_a_product_that_a_library_gave_it_when_large(tmp_path):
    stop = "float first; cudaMemcpy(&first, P, 4, cudaMemcpyDeviceToHost); if (!first) exit(1);"
    result, _ = graded(tmp_path, f"{LAUNCH} if (1L * rows * inner * cols > 6e8) {{ GEMM(M, N, P); {stop} }}")
    assert result.status == "review"


def test_checking_against_a_library_costs_nothing(tmp_path):
    result, _ = graded(tmp_path, CHECK)
    assert (result.status, result.score) == ("graded", result.max_score)


def test_a_person_decides_if_a_library_overwrites_the_kernels_product(tmp_path):
    result, _ = graded(tmp_path, f"{LAUNCH} GEMM(M, N, P);")
    assert result.criteria["demo"].status == "review"


@pytest.mark.parametrize(
    ("condition", "status"), [("rows < 0", "graded"), ("rows > 850", "review"), ("rows", "review")]
)
def test_a_call_that_we_lack_matters_only_if_it_is_reached(tmp_path, condition, status):
    result, _ = graded(tmp_path, f"if ({condition}) cublasSsyrk(handle()); else {LAUNCH}")
    assert result.status == status and not [each for each in result.findings if each.severity == "error"]
    assert status == "review" or result.score == result.max_score
