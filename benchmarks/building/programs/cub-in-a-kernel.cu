#include <cub/warp/warp_reduce.cuh>
using namespace cub;
__global__ void k(float* p) {
    __shared__ WarpReduce<float>::TempStorage storage;
    *p = WarpReduce<float>(storage).Sum(p[threadIdx.x]);
}
int main() { k<<<1, 32>>>(0); }
