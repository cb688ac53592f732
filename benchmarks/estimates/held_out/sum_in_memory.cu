// The sum is kept in P, so every term is stored.
__global__ void sum_in_memory(const float* m, const float* n, float* p, int rows, int inner, int cols)
{
    int row = blockIdx.y * 8 + threadIdx.y, col = blockIdx.x * 32 + threadIdx.x;
    if (row < rows && col < cols) {
        p[row * cols + col] = 0;
        for (int k = 0; k < inner; k++) p[row * cols + col] += m[row * inner + k] * n[k * cols + col];
    }
}

void matmul(const float* m, const float* n, float* p, int rows, int inner, int cols)
{
    sum_in_memory<<<dim3((cols + 31) / 32, (rows + 7) / 8), dim3(32, 8)>>>(m, n, p, rows, inner, cols);
}
