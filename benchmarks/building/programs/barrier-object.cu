// nvcc -arch=sm_80
#include <cooperative_groups.h>
#include <cuda/barrier>
using Barrier = cuda::barrier<cuda::thread_scope_block>;
#pragma nv_diag_suppress static_var_with_dynamic_init
__global__ void k(float* p) {
    __shared__ float tile[32];
    __shared__ Barrier barrier;
    auto block = cooperative_groups::this_thread_block();
    if (block.thread_rank() == 0) init(&barrier, block.size());
    block.sync();
    cuda::memcpy_async(block, tile, p, sizeof tile, barrier);
    barrier.arrive_and_wait();
    *p = tile[1];
}
int main() { k<<<1, 32>>>(0); }
