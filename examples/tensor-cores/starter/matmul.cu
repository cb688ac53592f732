#include <mma.h>

__global__ void matmul_kernel(const float* m, const float* n, float* p, int rows, int inner, int cols)
{
    // Your kernel goes here.
}

// Computes P = M x N. M is rows x inner, N is inner x cols, and all three are row-major, on the device.
void matmul(const float* m, const float* n, float* p, int rows, int inner, int cols)
{
    // Your launch goes here.
}
