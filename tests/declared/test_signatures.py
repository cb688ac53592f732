"""A rubric declares the function or kernel, and no C++ is needed."""

import re
from itertools import permutations

import pytest

# The macros choose the types and layouts, so one source serves many rubrics.
GEMM = """
#include <cuda_fp16.h>
#include <cuda_bf16.h>
#define AT(by_columns, r, c, ld) ((by_columns) ? (c) * (ld) + (r) : (r) * (ld) + (c))
__global__ void gemm(int rows, int inner, int cols, SUM alpha, const IN* A, int lda, const IN* B, int ldb,
                     SUM beta, OUT* C, int ldc) {
    int r = blockIdx.y * blockDim.y + threadIdx.y, c = blockIdx.x * blockDim.x + threadIdx.x;
    if (r >= rows || c >= cols) return;
    SUM sum = 0;
    for (int k = 0; k < inner; k++)
        sum += (SUM)A[AT(A_BY_COLUMNS, r, k, lda)] * (SUM)B[AT(REST_BY_COLUMNS, k, c, ldb)];
    OUT& cell = C[AT(REST_BY_COLUMNS, r, c, ldc)];
    cell = alpha * sum + beta * (SUM)cell;
}
void matmul(char trans, int rows, int inner, int cols, SUM alpha, const IN* A, int lda, const IN* B, int ldb,
            SUM beta, OUT* C, int ldc, int side) {
    if (trans != 'N') return;
    dim3 grid((cols + side - 1) / side, (rows + side - 1) / side);
    gemm<<<grid, dim3(side, side)>>>(rows, inner, cols, alpha, A, lda, B, ldb, beta, C, ldc);
}
"""
BLAS = ["rows", "inner", "cols", "alpha", "m", "lda", "n", "ldb", "beta", "p", "ldc"]
IN_CUDA = {"half": "__half", "bfloat16": "__nv_bfloat16"}


def gemm_keys(factors="float", output=None, a_layout="row-major", layout="row-major", **more):
    output = output or factors
    defines = {
        "IN": IN_CUDA.get(factors, factors),
        "OUT": IN_CUDA.get(output, output),
        "SUM": "float" if factors in IN_CUDA else factors,
        "A_BY_COLUMNS": int(a_layout == "column-major"),
        "REST_BY_COLUMNS": int(layout == "column-major"),
    }
    return {
        "type": {"m": factors, "n": factors, "p": output},
        "layout": {"m": a_layout, "n": layout, "p": layout},
        "defines": defines,
        "call": {"parameters": ["'N'", *BLAS, 16]},
    } | more


def codes(result, severity="error"):
    return [found.code for found in result.findings if found.severity == severity]


def has_full_marks(result):
    return (result.status, result.score, codes(result), codes(result, "warning")) == (
        "graded",
        result.max_score,
        [],
        [],
    )


@pytest.mark.parametrize(
    "keys",
    [
        gemm_keys("int", padding=3),
        gemm_keys("double", a_layout="column-major", layout="column-major"),
        gemm_keys("half", "float", a_layout="column-major", beta=0),
        gemm_keys("bfloat16", layout="column-major", padding=1),
    ],
    ids=["int", "double", "half-into-float", "bfloat16"],
)
def test_a_right_gemm_earns_everything(keys, rubric_of, grade, device_kind):
    result = grade(rubric_of(code=keys), {"matmul.cu": GEMM}, device_kind)
    assert has_full_marks(result), result.findings
    assert result.measured.loads_per_element == 32


def test_a_bare_kernel_takes_factors_constants_and_defines(rubric_of, grade, device_kind):
    keys = gemm_keys("double", layout="column-major", padding=2, call=None)
    keys["defines"]["SIDE"] = 8
    keys["launch"] = {"parameters": BLAS, "block": ["SIDE", "SIDE"]}
    keys["kernel"] = "gemm<SIDE>"
    source = GEMM.partition("void matmul")[0].replace("__global__", "template <int side> __global__")
    result = grade(rubric_of("kernel", code=keys), {"kernel.cu": source}, device_kind)
    assert has_full_marks(result), result.findings
    assert result.details.pictures.block == (8, 8, 1)


@pytest.mark.parametrize(
    ("keys", "old", "new", "title"),
    [
        (gemm_keys(), "alpha * sum", "sum", "alpha is left out"),
        (gemm_keys("int"), " + beta * (SUM)cell", "", "beta is left out"),
        (
            gemm_keys("int", inputs={"large": {"values": "large", "size": [8, 96, 8]}}),
            "SUM sum = 0",
            "float sum = 0",
            "P is wrong",
        ),
        (gemm_keys("double"), "SUM sum = 0", "float sum = 0", "P is close, but not within rounding"),
        (
            gemm_keys(a_layout="column-major", layout="column-major"),
            "((by_columns) ?",
            "(false ?",
            "the matrices are treated as row-major",
        ),
    ],
)
def test_a_mistake_with_the_declaration_is_named(keys, old, new, title, rubric_of, grade):
    result = grade(rubric_of(code=keys), {"matmul.cu": GEMM.replace(old, new)})
    assert (result.status, result.criteria["demo"].score) == ("graded", 0)
    assert title in [found.title for found in result.findings if found.severity == "error"]


ON_HOST_POINTERS = """
struct Mat { T* data; size_t ld, height, width; };
__global__ void multiply(Mat c, Mat a, Mat b, T alpha, T beta) {
    int r = blockIdx.y * 16 + threadIdx.y, x = blockIdx.x * 16 + threadIdx.x;
    if (r >= c.height || x >= c.width) return;
    T sum = 0;
    for (int k = 0; k < a.width; k++) sum += a.data[r * a.ld + k] * b.data[k * b.ld + x];
    c.data[r * c.ld + x] = alpha * sum + beta * c.data[r * c.ld + x];
}
Mat on_device(Mat host, bool copy) {
    Mat device = host;
    cudaMalloc(&device.data, host.height * host.ld * sizeof(T));
    if (copy) cudaMemcpy(device.data, host.data, host.height * host.ld * sizeof(T), cudaMemcpyHostToDevice);
    return device;
}
void matmul(T alpha, Mat A, Mat B, T beta, Mat C) {
    Mat a = on_device(A, true), b = on_device(B, true), c = on_device(C, true);
    multiply<<<dim3((C.width + 15) / 16, (C.height + 15) / 16), dim3(16, 16)>>>(c, a, b, alpha, beta);
    cudaMemcpy(C.data, c.data, C.height * C.ld * sizeof(T), cudaMemcpyDeviceToHost);
    cudaFree(a.data); cudaFree(b.data); cudaFree(c.data);
}
"""


def struct_keys(element_type):
    return {
        "type": element_type,
        "defines": {"T": element_type},
        "struct": {"name": "Mat", "fields": ["elements", "stride", "height", "width"]},
        "call": {"parameters": ["alpha", "m", "n", "beta", "p"], "pointers": "host"},
    }


CALLS = {"points": 20, "items": {"memory": 4, "inputs": 4, "launch": 4, "result": 4, "no_failure": 2, "freed": 2}}


@pytest.mark.parametrize(
    ("element_type", "old", "new", "lost", "code"),
    [
        ("int", "", "", 0, None),
        ("int", "on_device(B, true)", "on_device(B, false)", 4, "missing-copy"),
        ("double", "on_device(C, true)", "on_device(C, false)", 4, "missing-copy"),
        ("double", "C.ld * sizeof(T)", "C.ld * sizeof(float)", 4, "bad-copy"),
    ],
)
def test_host_pointers_in_a_declared_struct(element_type, old, new, lost, code, rubric_of, grade):
    keys = struct_keys(element_type)
    result = grade(
        rubric_of(code=keys, criteria={"cuda_calls": CALLS}), {"matmul.cu": ON_HOST_POINTERS.replace(old, new)}
    )
    assert (result.criteria["cuda_calls"].score, result.criteria["thread_ids"].status) == (20 - lost, "passed")
    assert codes(result) == ([code] if code else [])


PLAIN = """
__global__ void k(PARAMETERS) {
    int r = blockIdx.y * 16 + threadIdx.y, c = blockIdx.x * 16 + threadIdx.x;
    if (r >= h || c >= w) return;
    float sum = 0;
    for (int i = 0; i < d; i++) sum += x[r * d + i] * y[i * w + c];
    z[r * w + c] = sum;
}
void matmul(const float* x, const float* y, float* z, int h, int d, int w) { LAUNCH }
"""
TYPES = {"x": "const float*", "y": "const float*", "z": "float*", "h": "int", "d": "int", "w": "int"}
RIGHT_GRID = "dim3((w + 15) / 16, (h + 15) / 16)"


def plain(order="xyzhdw", grid=RIGHT_GRID, launch=None):
    launch = f"k<<<{grid}, dim3(16, 16)>>>({', '.join(order)});" if launch is None else launch
    source = PLAIN.replace("PARAMETERS", ", ".join(f"{TYPES[name]} {name}" for name in order))
    return {"matmul.cu": source.replace("LAUNCH", launch)}


@pytest.mark.parametrize("fault", [{"grid": "1"}, {"launch": ""}], ids=["grid-too-small", "never-launched"])
def test_the_order_of_parameters_changes_no_grade(fault, rubric_of, grade):
    rubric = rubric_of()
    orders = ["".join(order) for order in permutations("xyzhdw")][::233]
    results = [grade(rubric, plain(order, **fault)) for order in orders]
    assert len({(result.status, *((c.score, c.status) for c in result.criteria.values())) for result in results}) == 1
    items = {item.id: item.score == item.max_score for item in results[0].criteria["thread_ids"].items}
    assert items["product"] and items["no_hazard"] and results[0].criteria["demo"].score == 0


@pytest.mark.parametrize("names", [("h", "d", "w"), ("n_rows", "n_inner", "n_cols")])
def test_a_launch_that_swaps_two_sides_costs_the_kernel_nothing_whatever_they_are_called(names, rubric_of, grade):
    source = plain(launch=f"k<<<{RIGHT_GRID}, dim3(16, 16)>>>(x, y, z, w, d, h);")["matmul.cu"]
    source = re.sub(r"\b[hdw]\b", lambda match: names["hdw".index(match[0])], source)
    result = grade(rubric_of(criteria={"cuda_calls": CALLS}), {"matmul.cu": source})
    assert (result.criteria["thread_ids"].status, result.criteria["cuda_calls"].status) == ("passed", "partial")


def test_our_own_cuda_calls_earn_the_student_nothing(rubric_of, grade):
    rubric = rubric_of(criteria={"cuda_calls": CALLS})
    right, idle = (grade(rubric, plain(launch=launch)) for launch in (None, ""))
    assert [item.id for item in right.criteria["cuda_calls"].items] == ["launch", "no_failure"]
    assert (right.criteria["cuda_calls"].score, idle.criteria["cuda_calls"].score) == (20, 0)
    assert [entry.kind for entry in right.details.timeline] == ["launch"]


@pytest.mark.parametrize(
    "memory", ["a = new float[h * d]", "cudaMallocHost(&a, 4 * h * d), cudaMallocHost(&b, 4 * d * w)"]
)
def test_a_product_that_the_host_computes_from_device_pointers_earns_no_demo(memory, rubric_of, grade):
    on_host = f"""
        float *a, *b = new float[d * w], *c = new float[h * w]();
        {memory};
        cudaMemcpy(a, x, 4 * h * d, cudaMemcpyDeviceToHost);
        cudaMemcpy(b, y, 4 * d * w, cudaMemcpyDeviceToHost);
        for (int i = 0; i < h * w; i++) for (int j = 0; j < d; j++) c[i] -= a[i / w * d + j] * b[j * w + i % w];
        cudaMemcpy(z, c, 4 * h * w, cudaMemcpyHostToDevice);
    """
    files = plain(launch=f"{on_host} k<<<{RIGHT_GRID}, dim3(16, 16)>>>(x, y, z, h, d, w);")
    files["matmul.cu"] = files["matmul.cu"].replace("= sum;", "= sum * 1e-30f - z[r * w + c];")
    result = grade(rubric_of(), files)
    assert result.criteria["demo"].score == 0 and "computed-on-host" in codes(result)


@pytest.mark.parametrize(
    "staging",
    ["stage<<<d * w, 1>>>(y, copy);", "cudaMemcpy(copy, y, 4 * d * w, cudaMemcpyDefault);"],
    ids=["kernel", "copy"],
)
def test_an_input_that_is_staged_in_managed_memory_is_still_computed_on_the_device(staging, rubric_of, grade):
    launch = f"""float* copy; cudaMallocManaged(&copy, 4 * d * w); {staging} cudaDeviceSynchronize();
        k<<<{RIGHT_GRID}, dim3(16, 16)>>>(x, copy, z, h, d, w); cudaFree(copy);"""
    stage = """__global__ void stage(const float* from, float* to) {
        to[blockIdx.x * blockDim.x + threadIdx.x] = from[blockIdx.x * blockDim.x + threadIdx.x];
    }"""
    result = grade(rubric_of(), {"matmul.cu": stage + plain(launch=launch)["matmul.cu"]})
    assert has_full_marks(result), result.findings


def test_a_product_that_the_host_finishes_goes_to_review(rubric_of, grade):
    source = ON_HOST_POINTERS.replace("alpha * sum + beta * c.data[r * c.ld + x]", "sum").replace(
        "cudaMemcpy(C.data, c.data, C.height * C.ld * sizeof(T), cudaMemcpyDeviceToHost);",
        """T* product = new T[C.height * C.ld];
        cudaMemcpy(product, c.data, C.height * C.ld * sizeof(T), cudaMemcpyDeviceToHost);
        for (int i = 0; i < C.height * C.ld; i++) C.data[i] = alpha * product[i] + beta * C.data[i];""",
    )
    result = grade(rubric_of(code=struct_keys("float")), {"matmul.cu": source})
    assert {criterion.status for criterion in result.criteria.values()} == {"review"}


def test_a_function_with_another_signature_goes_to_review(rubric_of, grade):
    files = {"matmul.cu": plain()["matmul.cu"].replace("void matmul(", "void my_matmul(")}
    result = grade(rubric_of(), files)
    assert result.criteria["demo"].status == "review"
    assert [found.title for found in result.findings if found.severity == "error"] == ["we cannot call your function"]
    assert result.criteria["thread_ids"].status == "passed"


def test_host_code_that_never_ran_for_our_lack_earns_nothing_and_is_no_error(rubric_of, grade):
    files = plain(launch=f"cv::Mat spare; k<<<{RIGHT_GRID}, dim3(16, 16)>>>(x, y, z, h, d, w);")
    files["matmul.cu"] = "#include <opencv2/core.hpp>\n" + files["matmul.cu"]
    result = grade(rubric_of(criteria={"cuda_calls": CALLS}), files)
    calls = result.criteria["cuda_calls"]
    assert (calls.score, calls.status, codes(result)) == (0, "review", [])
    assert "our lack" in calls.reason and "typo" not in calls.reason
