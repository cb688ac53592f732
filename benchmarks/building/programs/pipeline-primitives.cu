// nvcc -arch=sm_80
#include <cuda_pipeline.h>
__global__ void k(float* p) {
    __shared__ float tile[32];
    __pipeline_memcpy_async(&tile[threadIdx.x], &p[threadIdx.x], sizeof(float));
    __pipeline_commit();
    __pipeline_wait_prior(0);
    *p = tile[threadIdx.x];
}
int main() { k<<<1, 32>>>(0); }
