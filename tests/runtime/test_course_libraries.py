"""Our own cutil, CUDA samples and libwb headers."""

import subprocess

import numpy as np
import pytest

from grader.cuda.native import INCLUDE, include_options

LAB = """
#include <wb.h>
__global__ void multiply(float* a, float* b, float* c, int inner) {
    float sum = 0;
    for (int k = 0; k < inner; ++k) sum += a[threadIdx.y * inner + k] * b[k * blockDim.x + threadIdx.x];
    c[threadIdx.y * blockDim.x + threadIdx.x] = sum;
}
int main(int argc, char** argv) {
    wbArg_t args = wbArg_read(argc, argv);
    int rows, inner, cols;
    float* hostB = (float*)wbImport(wbArg_getInputFile(args, 1), &inner, &cols);
    float* hostA = (float*)wbImport(wbArg_getInputFile(args, 0), &rows, &inner);
    wbLog(TRACE, "A is ", rows, " x ", inner);
    float *a, *b, *c;
    cudaMalloc(&a, 4 * rows * inner), cudaMalloc(&b, 4 * inner * cols), cudaMallocManaged(&c, 4 * rows * cols);
    cudaMemcpy(a, hostA, 4 * rows * inner, cudaMemcpyHostToDevice);
    cudaMemcpy(b, hostB, 4 * inner * cols, cudaMemcpyHostToDevice);
    wbTime_start(Compute, "Multiplying");
    multiply<<<1, dim3(cols, rows)>>>(a, b, c, inner);
    if (rows == 1) wbTime_stop(Compute, "Multiplying");
    wbSolution(args, c, rows, cols);
    free(hostA), free(hostB);
}
"""
UTILITIES = """
#include <cutil.h>
#include <helper_cuda.h>
#include <helper_functions.h>
using namespace std;
int main(int argc, char** argv) {
    float *grown = NULL, given[3], *room = given;
    unsigned count = 0, three = 3, two = 2, timer;
    CUT_DEVICE_INIT(argc, argv);
    CUT_SAFE_CALL(cutCreateTimer(&timer));
    cout << cutReadFilef("in.txt", &grown, &count) << count << cutReadFilef("in.txt", &room, &three, true);
    cout << cutComparefe(grown, given, 3, 0.001f) << cutComparefe(grown, given + 1, 2, 0.001f) << endl;
    cout << cutReadFilef("in.txt", &room, &two) << min(2, 3u) << max(1.5f, 1) << min(4, 5) << endl;
    cutWriteFilef("out.txt", grown, count, 0.0001f);
    CUDA_SAFE_CALL(cudaFree(given));
    CUT_CHECK_ERROR("after the free")
    cout << getCmdLineArgumentInt(argc, (const char**)argv, "size") << endl;
    checkCudaErrors(cudaSetDevice(3));
}
"""


@pytest.fixture(scope="module")
def lab(build):
    program = build(LAB)
    files = {"a": "1 2\r\n1 2\r\n", "tall": "2 2\n1 2 3 4", "b": "2 3\n1 2 3\n4 5 6\n", "short": "2 3\n1 2 3\n"}
    for name, text in (files | {"right": "1 3\n9 12 15\n", "wrong": "1 3\n9 12 16\n"}).items():
        (program.folder / f"{name}.raw").write_text(text)
    return program


def test_what_wbsolution_receives_is_the_product(lab):
    run = lab.main("-i", "a.raw,b.raw", "-t", "matrix")
    assert (np.frombuffer(run.result, np.float32).tolist(), run.result_dims) == ([9, 12, 15], (1, 3))
    assert not run.early_accesses  # libwb's timers wait for the device
    assert [call.copy.source for call in run.calls if call.copy] == list(run.buffer_addresses)
    assert run.result_address == run.allocations[2].address
    assert "A is 1 x 2" in run.output
    assert "correct" not in run.output


def test_handing_wbsolution_unfinished_work_is_too_early(lab):
    run = lab.main("-i", "tall.raw,b.raw")
    assert run.result_dims == (2, 3) and abs(np.frombuffer(run.result, np.float32)).max() < 1e-30
    assert [lab.line(early.place) for early in run.early_accesses] == ["wbSolution(args, c, rows, cols);"]


def test_with_an_expected_file_libwb_gives_its_verdict(lab):
    assert lab.main("-e", "right.raw", "-i", "a.raw,b.raw", "-o", "out.raw").output.endswith("is correct\n")
    assert (lab.folder / "out.raw").read_text() == "1 3\n9 12 15\n"
    assert lab.main("-e", "wrong.raw", "-i", "a.raw,b.raw").output.endswith("is NOT correct\n")


@pytest.mark.parametrize(("arguments", "cause"), [((), "-i A.raw,B.raw"), (("-i", "a.raw,short.raw"), "short.raw")])
def test_a_bad_input_is_named(lab, arguments, cause):
    run = lab.main(*arguments)
    assert (run.ending.status, run.result) == (1, None)
    assert cause in run.output


def test_cutil_and_the_samples_helpers(build):
    program = build(UTILITIES)
    (program.folder / "in.txt").write_text("1.5 2\n0.123456789")
    run = program.main("--size=7")
    printed = [line for line in run.output.splitlines() if line[0].isdigit()]
    assert printed == ["13110", "021.54", "7"]
    assert (program.folder / "out.txt").read_text() == "# 0.0001\n1.5 2 0.123457 \n"
    assert (run.ending.kind, run.ending.status) == ("exited", 1)
    assert "invalid device ordinal" in run.output


def test_all_the_headers_compile_together_without_a_warning():
    source = "".join(f"#include <{path.relative_to(INCLUDE)}>\n" for path in sorted(INCLUDE.rglob("*.h")))
    command = ["g++", "-fsyntax-only", "-Wall", "-Werror", *include_options(), "-xc++", "-"]
    assert subprocess.run(command, input=source, capture_output=True, text=True).stderr == ""
