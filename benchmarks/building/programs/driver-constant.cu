#include <cuda.h>
#include <stdio.h>
__global__ void k() {}
int main() {
    k<<<1, 1>>>();
    if (cudaDeviceSynchronize() != CUDA_SUCCESS) printf("failed with CUDA %d\n", CUDA_VERSION);
}
