// Computes P = M * N. M is rows x inner and N is inner x cols; all three are row-major.
__global__ void matmul(const float* M, const float* N, float* P, int rows, int inner, int cols)
{
    // Your kernel goes here.
}
