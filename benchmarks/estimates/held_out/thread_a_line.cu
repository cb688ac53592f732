// Too few threads: each computes a whole column of P, or with BY_ROWS a whole row.
__global__ void thread_a_line(const float* m, const float* n, float* p, int rows, int inner, int cols)
{
    int own = blockIdx.x * blockDim.x + threadIdx.x;
    if (own >= (BY_ROWS ? rows : cols)) return;
    for (int other = 0; other < (BY_ROWS ? cols : rows); other++) {
        int row = BY_ROWS ? own : other, col = BY_ROWS ? other : own;
        float sum = 0;
        for (int k = 0; k < inner; k++) sum += m[row * inner + k] * n[k * cols + col];
        p[row * cols + col] = sum;
    }
}

void matmul(const float* m, const float* n, float* p, int rows, int inner, int cols)
{
    thread_a_line<<<((BY_ROWS ? rows : cols) + 127) / 128, 128>>>(m, n, p, rows, inner, cols);
}
