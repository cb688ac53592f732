// Computes P = M * N. M is rows x inner and N is inner x cols; all three are row-major.
__global__ void matmul(const float* M, const float* N, float* P, int rows, int inner, int cols)
{
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows || col >= cols) return;
    float sum = 0;
    for (int k = 0; k < inner; k++)
        sum += M[row * inner + k] * N[k * cols + col];
    P[row * cols + col] = sum;
}
