// The reference: P = M * N for any shape, through shared memory. Every expected product comes from it.
// Launch it with TILE x TILE blocks, on a grid that covers P with x along the columns.
#define TILE 16

extern "C" __global__ void reference_tiled(const float* m, const float* n, float* p, int rows, int inner, int cols)
{
    __shared__ float m_tile[TILE][TILE];
    __shared__ float n_tile[TILE][TILE];
    const int x = threadIdx.x, y = threadIdx.y;
    const int row = blockIdx.y * TILE + y, col = blockIdx.x * TILE + x;

    float sum = 0.0f;
    for (int start = 0; start < inner; start += TILE) {
        // Threads past an edge stay, to pad the tiles with zeros.
        m_tile[y][x] = row < rows && start + x < inner ? m[row * inner + start + x] : 0.0f;
        n_tile[y][x] = col < cols && start + y < inner ? n[(start + y) * cols + col] : 0.0f;
        __syncthreads();
        for (int k = 0; k < TILE; ++k)
            sum += m_tile[y][k] * n_tile[k][x];
        __syncthreads();
    }
    if (row < rows && col < cols)
        p[row * cols + col] = sum;
}
