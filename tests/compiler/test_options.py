"""Defines, include paths and the driver."""

import pytest

from grader.cuda.compiler import Project


def test_defines_reach_both_sides_and_the_driver():
    source = 'static_assert(TILE == 8, "");\n__global__ void k(REAL* p) { p[TILE] = 1; }'
    defines = {"TILE": "(2 * 4)", "REAL": "double", "UNUSED": "-o /x @y"}
    with Project({"a.cu": source}, ["a.cu"], "REAL row[TILE];", defines=defines) as project:
        assert project.host().library
        assert project.device().kernels[0].parameters[0].element == "double"


@pytest.mark.parametrize(
    "defines", [{"A -o": "1"}, {"@file": ""}, {"A": '1\n#include "b.h"'}, {"A": "1 \\"}, {"A": "/*"}, {"A": "\0"}]
)
def test_a_define_is_one_line(defines):
    with Project({"a.cu": ""}, ["a.cu"], defines=defines) as project:
        for side in (project.host(), project.device()):
            assert "is not a valid macro definition" in side.diagnostics[0].message


def test_include_paths_are_searched_in_order():
    sources = {
        "a.cu": "#include <k.h>",
        "k.h": "#error no",
        "one/k.h": "#error no",
        "two/k.h": "__global__ void k() {}",
    }
    with Project(sources, ["a.cu"], include_paths=["../..", "two/", "one"]) as project:
        assert project.device().kernels[0].place.file == "two/k.h"


@pytest.mark.parametrize("call", ["sovle();", "solve();", "declared(1);"])
def test_an_error_in_the_driver_has_its_line(call):
    with Project({"a.cu": "void solve();\nvoid declared();"}, ["a.cu"], f"void drive() {{\n\n{call}\n}}") as project:
        assert project.host().diagnostics[0].driver_line == 3


def test_parameters_have_their_element_types():
    source = """#include <cuda_fp16.h>
        typedef float real;
        __global__ void k(const real* __restrict__ a, half* b, int n, double x, float (*c)[4], float** d, unsigned e) {}
        extern "C" __global__ void plain(const float a[], int n) {}"""
    with Project({"a.cu": source}, ["a.cu"]) as project:
        found = {kernel.name: [each.element for each in kernel.parameters] for kernel in project.device().kernels}
    assert found == {"k": ["float", "half", "int", "double", "float", None, None], "plain": ["float", "int"]}
