"""Calling the student's host function through the driver."""

import numpy as np
import pytest
from support import solution

from grader.cuda.compiler.artefacts import DeviceSide
from grader.cuda.devices.cpu import CpuDevice
from grader.cuda.devices.interface import LaunchReport
from grader.cuda.runtime.trace import CallFunction


@pytest.fixture(scope="module")
def textbook(build):
    return build(solution())


def test_the_textbook_solution_gives_its_product_and_its_trace(textbook, inputs):
    m, n = inputs
    run = textbook.multiply(m, n)
    assert run.ending.kind == "returned"
    np.testing.assert_allclose(np.frombuffer(run.result, np.float32).reshape(16, 16), m @ n, atol=1e-5)
    assert [call.kind for call in run.calls] == [*["allocate"] * 3, "copy", "copy", "launch", "copy", *["free"] * 3]
    assert [(area.kind, area.size, area.freed) for area in run.allocations] == [("device", 1024, True)] * 3
    upload, launch, download = run.calls[4:7]
    assert (upload.copy.source, download.copy.to) == (run.buffer_addresses[1], run.result_address)
    assert textbook.line(upload.place).startswith("cudaMemcpy(")
    assert [textbook.line(place) for place in upload.callers] == ["CopyToDeviceMatrix(Nd, N);"]
    assert (launch.name, launch.launch.block, launch.callers) == ("MatrixMulKernel", (16, 16, 1), ())
    assert "<<<" in textbook.line(launch.place)


def test_host_code_runs_when_the_device_side_did_not_build(textbook, inputs):
    class StandIn(CpuDevice):
        def launch(self, launch):
            return LaunchReport()

    run = textbook.multiply(*inputs, device=StandIn(""), code=DeviceSide(None))
    assert run.ending.kind == "returned"
    (launch,) = [call for call in run.calls if call.launch]
    assert (launch.name, launch.launch.entry, len(launch.launch.arguments)) == ("MatrixMulKernel", "", 3)


def test_p_is_kept_as_it_stood_at_a_crash_or_an_exit(build):
    host = "P.elements[1] = M.pitch + 10 * N.width;\nif (M.height == 2) exit(0);\n*(int*)8 = 0;"
    sources = solution(host=host)
    # Another course's order of fields.
    sources["matrixmul.h"] = sources["matrixmul.h"].replace("int width", "int @").replace("int height", "int width")
    sources["matrixmul.h"] = sources["matrixmul.h"].replace("@", "height")
    program = build(sources)
    for rows, kind, line in ((2, "exited", "exit(0)"), (5, "crashed", "*(int*)8")):
        run = program.multiply(np.ones((rows, 3), np.float32), np.ones((3, 4), np.float32))
        p = np.frombuffer(run.result, np.float32)
        assert (run.ending.kind, len(p), p[1], p.sum()) == (kind, rows * 4, 43, 43)
        assert line in program.line(run.ending.place)


def test_returning_before_a_copy_into_registered_p_has_finished_is_too_early(build, inputs):
    host = """
        Matrix Pd = AllocateDeviceMatrix(P);
        cudaMemset(Pd.elements, 1, 1024);
        cudaHostRegister(P.elements, 1024, 0);
        cudaMemcpyAsync(P.elements, Pd.elements, 1024, cudaMemcpyDeviceToHost);
    """
    program = build(solution(host=host))
    run = program.multiply(*inputs)
    assert run.result == bytes(1024)
    assert ["cudaMemcpyAsync" in program.line(early.place) for early in run.early_accesses] == [True]


SCALE = """
__global__ void scale(short* values, int factor) { values[threadIdx.x] *= factor; }
void student(int crash) { void* own; cudaMalloc(&own, 4); if (crash) *(int*)8 = 0; }
"""
SCALE_DRIVER = """extern "C" void mmgrade_call(void** buffers, const long* integers) {
    short* values;
    cudaMalloc(&values, 6);
    cudaMemcpy(values, buffers[0], 6, cudaMemcpyHostToDevice);
    student(integers[1] == 1);
    (mmgrade::configure(1, 3), scale(values, integers[0]));
    cudaMemcpy(buffers[1], values, 6, cudaMemcpyDeviceToHost);
    if (integers[1] == 2) *(int*)8 = 0;
}"""


def test_what_the_driver_does_is_told_from_what_the_student_does(build):
    program, buffers = build(SCALE, SCALE_DRIVER), (np.array([1, 2, 3], np.int16).tobytes(), bytes(6))
    run, in_student, in_driver = (program.call(CallFunction(buffers, (-5, crash), output=1)) for crash in range(3))
    assert np.frombuffer(run.result, np.int16).tolist() == [-5, -10, -15]
    assert [call.by_driver for call in run.calls] == [True, True, False, True, True]
    assert [(area.size, area.by_driver) for area in run.allocations] == [(6, True), (4, False)]
    assert (in_student.ending.place.line, in_student.ending.driver_line) == (3, None)
    assert (in_driver.ending.place, in_driver.ending.driver_line) == (None, 8)
