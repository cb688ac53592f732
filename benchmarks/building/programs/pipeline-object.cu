// nvcc -arch=sm_80
#include <cuda/pipeline>
__global__ void k(float* p) {
    __shared__ float tile[32];
    cuda::pipeline<cuda::thread_scope_thread> pipe = cuda::make_pipeline();
    pipe.producer_acquire();
    cuda::memcpy_async(&tile[threadIdx.x], &p[threadIdx.x], sizeof(float), pipe);
    pipe.producer_commit();
    pipe.consumer_wait();
    *p = tile[threadIdx.x];
}
int main() { k<<<1, 32>>>(0); }
