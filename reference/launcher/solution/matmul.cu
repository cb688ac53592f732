// Computes P = M * N. M is rows x inner and N is inner x cols; all three are row-major, and in device memory.
__global__ void matmul_kernel(const float* M, const float* N, float* P, int rows, int inner, int cols)
{
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows || col >= cols) return;
    float sum = 0;
    for (int k = 0; k < inner; k++)
        sum += M[row * inner + k] * N[k * cols + col];
    P[row * cols + col] = sum;
}

void matmul(const float* M, const float* N, float* P, int rows, int inner, int cols)
{
    dim3 block(16, 16);
    dim3 grid((cols + block.x - 1) / block.x, (rows + block.y - 1) / block.y);
    matmul_kernel<<<grid, block>>>(M, N, P, rows, inner, cols);
}
