"""The -G build is left out only for code that plainly cannot misuse a local variable."""

import pytest

from grader.cuda.compiler import Project

SAFE = """\
    __shared__ float tile[4][4];
    const unsigned int row = threadIdx.y, col = min(threadIdx.x, 3u), width = m.width;
    float *to = p + row, sum = 0;
    if (row >= width && col) return; else sum *= 2;
#pragma unroll
    for (int k = 0; k < 4; ++k) { tile[row][k] = (float)k; __syncthreads(); sum += tile[k][col]; }
    *to = sum;
"""


def may_misuse(more="", before=""):
    source = f"struct M {{ int width; }};\n{before}\n__global__ void k(M m, float* p) {{\n{SAFE}{more}\n}}"
    with Project({"k.cu": source}, ["k.cu"]) as project:
        return project.may_misuse_locals(None)


def test_variables_that_all_start_with_a_value_are_safe():
    assert not may_misuse()


@pytest.mark.parametrize(
    "more",
    [
        "float x;",
        "float x = 0, y;",
        "M other;",
        "M* other;",
        "float x = x + 1;",
        "for (int i; i < 4; i++) {}",
        "if (row) { } else int i;",
        "if (int i; i) {}",
        "do { int i; } while (0);",
        "float some[2] = {0};",
        "float (x);",
        "p[0] = (&sum)[1];",
        "p[0] = ((float4&&)sum).w;",
        "p[0] = __shfl_down_sync(1, sum, 1);",
        "p[0] = [=] { float x; return x; }();",
        "switch (row) { int i = 0; case 1: p[0] = i; }",
    ],
)
def test_any_other_statement_is_in_doubt(more):
    assert may_misuse(more)


@pytest.mark.parametrize(
    ("before", "more"),
    [("__device__ float f() { }", ""), ("struct A { float a[2]; };", "A a = *(A*)p; p[0] = a.a[row];")],
)
def test_a_function_or_an_array_in_a_struct_is_in_doubt(before, more):
    assert may_misuse(more, before)
