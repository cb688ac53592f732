#include <cuda_runtime_api.h>
float* allocate(int n) {
    void* p;
    cudaMalloc(&p, n);
    return (float*)p;
}
