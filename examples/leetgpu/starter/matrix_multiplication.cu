#include <cuda_runtime.h>

__global__ void matrix_multiplication_kernel(const float* A, const float* B, float* C, int M, int N, int K)
{
    // Your kernel goes here.
}

// A, B and C are in device memory, and row-major.
extern "C" void solve(const float* A, const float* B, float* C, int M, int N, int K)
{
    const int side = 16;
    dim3 grid((K + side - 1) / side, (M + side - 1) / side);
    matrix_multiplication_kernel<<<grid, dim3(side, side)>>>(A, B, C, M, N, K);
    cudaDeviceSynchronize();
}
