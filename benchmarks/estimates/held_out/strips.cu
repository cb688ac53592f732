// A tile of M in shared memory and N through registers. Each thread computes TALL cells of one column.
__global__ void strips(const float* m, const float* n, float* p, int inner, int cols)
{
    const int DEPTH = THREADS / TALL;
    __shared__ float a[DEPTH][TALL];
    int top = blockIdx.y * TALL, col = blockIdx.x * THREADS + threadIdx.x;
    float sums[TALL] = {};
    for (int start = 0; start < inner; start += DEPTH) {
        a[threadIdx.x % DEPTH][threadIdx.x / DEPTH] = m[(top + threadIdx.x / DEPTH) * inner + start + threadIdx.x % DEPTH];
        __syncthreads();
        for (int k = 0; k < DEPTH; k++) {
            float b = n[(start + k) * cols + col];
            for (int i = 0; i < TALL; i++) sums[i] += a[k][i] * b;
        }
        __syncthreads();
    }
    for (int i = 0; i < TALL; i++) p[(top + i) * cols + col] = sums[i];
}

void matmul(const float* m, const float* n, float* p, int rows, int inner, int cols)
{
    strips<<<dim3(cols / THREADS, rows / TALL), THREADS>>>(m, n, p, inner, cols);
}
