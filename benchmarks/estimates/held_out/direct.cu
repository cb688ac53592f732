// No shared memory. Each thread computes TALL x WIDE cells from global memory, in blocks that are one line of threads.
__global__ void direct(const TYPE* __restrict__ m, const TYPE* __restrict__ n, TYPE* p, int rows, int inner, int cols)
{
    int cell = blockIdx.x * blockDim.x + threadIdx.x, across = cols / WIDE;
    int row = cell / across * TALL, col = cell % across;
    if (row >= rows) return;
    TYPE sums[TALL][WIDE] = {};
    for (int k = 0; k < inner; k++)
        for (int i = 0; i < TALL; i++)
            for (int j = 0; j < WIDE; j++) sums[i][j] += m[(row + i) * inner + k] * n[k * cols + col + j * across];
    for (int i = 0; i < TALL; i++)
        for (int j = 0; j < WIDE; j++) p[(row + i) * cols + col + j * across] = sums[i][j];
}

void matmul(const TYPE* m, const TYPE* n, TYPE* p, int rows, int inner, int cols)
{
    direct<<<(rows / TALL * (cols / WIDE) + THREADS - 1) / THREADS, THREADS>>>(m, n, p, rows, inner, cols);
}
