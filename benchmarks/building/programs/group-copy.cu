// nvcc -arch=sm_80
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;
__global__ void k(float* p) {
    __shared__ float tile[32];
    cg::thread_block block = cg::this_thread_block();
    cg::memcpy_async(block, tile, p, sizeof tile);
    cg::wait(block);
    *p = cg::reduce(cg::tiled_partition<32>(block), tile[threadIdx.x], cg::plus<float>());
}
int main() { k<<<1, 32>>>(0); }
