// Computes P = M * N. M is rows x inner and N is inner x cols; all three are row-major, and in device memory.
__global__ void matmul_kernel(const float* M, const float* N, float* P, int rows, int inner, int cols)
{
    // Your kernel goes here.
}

void matmul(const float* M, const float* N, float* P, int rows, int inner, int cols)
{
    // Your launch goes here.
}
