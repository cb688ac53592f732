// Square tiles in shared memory. Each thread computes EACH x EACH cells, TILE apart.
__global__ void tiles(const float* m, const float* n, float* p, int rows, int inner, int cols)
{
    __shared__ float m_tile[TILE * EACH][TILE], n_tile[TILE][TILE * EACH];
    int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * TILE * EACH + y, col = blockIdx.x * TILE * EACH + x;
    float sums[EACH][EACH] = {};
    for (int start = 0; start < inner; start += TILE) {
        for (int at = 0; at < TILE * EACH; at += TILE) {
            m_tile[at + y][x] = row + at < rows && start + x < inner ? m[(row + at) * inner + start + x] : 0;
            n_tile[y][at + x] = col + at < cols && start + y < inner ? n[(start + y) * cols + col + at] : 0;
        }
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            for (int i = 0; i < EACH; i++)
                for (int j = 0; j < EACH; j++) sums[i][j] += m_tile[TILE * i + y][k] * n_tile[k][TILE * j + x];
        __syncthreads();
    }
    for (int i = 0; i < EACH; i++)
        for (int j = 0; j < EACH; j++)
            if (row + TILE * i < rows && col + TILE * j < cols) p[(row + TILE * i) * cols + col + TILE * j] = sums[i][j];
}

void matmul(const float* m, const float* n, float* p, int rows, int inner, int cols)
{
    const int side = TILE * EACH;
    tiles<<<dim3((cols + side - 1) / side, (rows + side - 1) / side), dim3(TILE, TILE)>>>(m, n, p, rows, inner, cols);
}
