"""A kernel that is compiled at several sizes in one program gets, at each, the build that it would get alone."""

import re

import pytest
from msgspec.structs import replace

from grader.cuda.compiler import Project
from grader.cuda.compiler.nvrtc import client
from grader.cuda.ptx import parse_module

SIDES = (5, 15, 32)
KERNEL = """\
#define N 16
BEFORE
__global__ void square(const float* m, float* p) {
    __shared__ float tile[N][N];
    tile[threadIdx.y][threadIdx.x] = m[threadIdx.y * N + threadIdx.x];
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < N; ++k)
        sum += tile[threadIdx.y][k] * tile[k][threadIdx.x];
    INSIDE
    p[threadIdx.y * N + threadIdx.x] = sum;
}
"""


def comparable(built):
    """Labels are numbered by the kernel's position in its program, and its name moves the columns of its line."""
    module = parse_module(re.sub(r"(?<=\$L__BB)\d+|(?<=\.loc\t1 3 )\d+", "", built.ptx or ""))
    return replace(built, ptx=None), module


@pytest.mark.parametrize(
    ("before", "inside", "compiles"),
    [
        ("", "", 1),
        ('extern "C"', "", 1),
        ("static", "sum = fmaxf(sum, 0);", 1),
        ("", "static_assert(N != 15);", 5),
        ("", "int wasted[N == 5 ? 1 : 2]; sum += 1 / (N - 5);", 3),
        ("__global__ void __launch_bounds__(1024) square(const float*, float*);", "", 3),
        ("__device__ float scale;", "sum *= scale;", 3),
    ],
)
def test_each_size_is_built_as_it_would_be_alone(monkeypatch, before, inside, compiles):
    jobs, compile_job = [], client._Worker.compile
    monkeypatch.setattr(client._Worker, "compile", lambda worker, job: jobs.append(job) or compile_job(worker, job))
    with Project({"k.cu": KERNEL.replace("BEFORE", before).replace("INSIDE", inside)}, ["k.cu"]) as project:

        def builds():
            return [comparable(project.with_macro("N", side).device(prints=False)) for side in SIDES]

        alone = builds()
        client._results.clear()
        usual = project.with_macro("N", 16).device(prints=False)
        jobs.clear()
        project.compile_ahead("N", SIDES, None, usual)
        assert builds() == alone
    assert len(jobs) == compiles
