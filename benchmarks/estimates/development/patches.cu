// Each thread computes a patch of EACH x EACH adjacent cells. The block copies its tiles in a loop.
const int ACROSS = SIDE / EACH, THREADS = ACROSS * ACROSS;

__global__ void patches(const float* m, const float* n, float* p, int inner, int cols)
{
    __shared__ float m_tile[DEPTH][SIDE], n_tile[DEPTH][SIDE];
    int top = blockIdx.y * SIDE, left = blockIdx.x * SIDE, y = threadIdx.x / ACROSS * EACH, x = threadIdx.x % ACROSS * EACH;
    float sums[EACH][EACH] = {};
    for (int start = 0; start < inner; start += DEPTH) {
        for (int at = threadIdx.x; at < SIDE * DEPTH; at += THREADS) {
            m_tile[at % DEPTH][at / DEPTH] = m[(top + at / DEPTH) * inner + start + at % DEPTH];
            n_tile[at / SIDE][at % SIDE] = n[(start + at / SIDE) * cols + left + at % SIDE];
        }
        __syncthreads();
        for (int k = 0; k < DEPTH; k++)
            for (int i = 0; i < EACH; i++)
                for (int j = 0; j < EACH; j++) sums[i][j] += m_tile[k][y + i] * n_tile[k][x + j];
        __syncthreads();
    }
    for (int i = 0; i < EACH; i++)
        for (int j = 0; j < EACH; j++) p[(top + y + i) * cols + left + x + j] = sums[i][j];
}

void matmul(const float* m, const float* n, float* p, int rows, int inner, int cols)
{
    patches<<<dim3(cols / SIDE, rows / SIDE), THREADS>>>(m, n, p, inner, cols);
}
