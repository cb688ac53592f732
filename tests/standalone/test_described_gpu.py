"""Code that builds for the GPU that programs are told they have also runs on it."""

import pytest
from support import mmgrade, write_files

MAIN = """
#include <cstdio>
int main()
{
    int *out, back;
    cudaMalloc(&out, sizeof back);
    k<<<1, 96 + MORE>>>(out);
    cudaMemcpy(&back, out, sizeof back, cudaMemcpyDeviceToHost);
    printf("%d\\n", back);
    cudaFree(out);
}
"""
RELAY = """
#include <cuda/barrier>
#define MORE 0
__global__ void k(int* out)
{
    __shared__ int cell;
    #pragma nv_diag_suppress static_var_with_dynamic_init
    __shared__ cuda::barrier<cuda::thread_scope_block> first, second;
    int t = threadIdx.x;
    if (t == 0) { init(&first, 64); init(&second, 64); }
    __syncthreads();
    if (t < 32) { if (t == 0) cell = blockDim.x - 89; (void)first.arrive(); }
    else if (t < 64) { first.arrive_and_wait(); (void)second.arrive(); }
    else { second.arrive_and_wait(); if (t == 64) *out = cell; }
}
"""
GROUP = """
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#define MORE 32
namespace cg = cooperative_groups;
__global__ void k(int* out)
{
    int sum = cg::reduce(cg::tiled_partition<64>(cg::this_thread_block()), (int)threadIdx.x, cg::plus<int>());
    if (threadIdx.x == 0) *out = sum;
}
"""
TESTED = """
#define MORE 0
__global__ void k(int* out)
{
#if __CUDA_ARCH__ >= 860
    *out = 86;
#else
    *out = 0;
#endif
}
"""


def run(folder, kernel, device="cpu"):
    return mmgrade("run", "--device", device, "main.cu", cwd=write_files(folder, {"main.cu": kernel + MAIN}))


@pytest.mark.parametrize(("kernel", "printed"), [(RELAY, 7), (GROUP, 2016), (TESTED, 86)], ids=["relay", "64", "arch"])
def test_it_runs_with_no_hazard(tmp_path, device_kind, kernel, printed):
    done = run(tmp_path, kernel, device_kind)
    assert (done.returncode, done.stdout.split("\n")[0]) == (0, str(printed)), done.stderr
    assert "error" not in done.stdout + done.stderr


def test_a_chain_of_barriers_with_a_link_missing_orders_nothing(tmp_path):
    done = run(tmp_path, RELAY.replace("first.arrive_and_wait()", "(void)first.arrive()"))
    assert "race on cell" in done.stdout + done.stderr
