// One thread a cell, straight from global memory. With ROWS_ALONG_X, a warp runs down a column.
__global__ void plain(const float* m, const float* n, float* p, int rows, int inner, int cols)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    int row = ROWS_ALONG_X ? x : y, col = ROWS_ALONG_X ? y : x;
    if (row >= rows || col >= cols) return;
    float sum = 0;
    for (int k = 0; k < inner; k++) sum += m[row * inner + k] * n[k * cols + col];
    p[row * cols + col] = sum;
}

void matmul(const float* m, const float* n, float* p, int rows, int inner, int cols)
{
    int width = ROWS_ALONG_X ? rows : cols, height = ROWS_ALONG_X ? cols : rows;
    plain<<<dim3((width + X - 1) / X, (height + Y - 1) / Y), dim3(X, Y)>>>(m, n, p, rows, inner, cols);
}
