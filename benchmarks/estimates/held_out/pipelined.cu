// Asynchronous copies fill STAGES tiles ahead. Each of 256 threads computes 4 x 4 cells.
#include <cuda_pipeline.h>

__global__ void pipelined(const float* m, const float* n, float* p, int inner, int cols)
{
    __shared__ __align__(16) float a[STAGES][64][16], b[STAGES][16][64];
    const int t = threadIdx.x, x = t % 16 * 4, y = t / 16 * 4, top = blockIdx.y * 64, left = blockIdx.x * 64, tiles = inner / 16;
    auto request = [&](int tile) {
        if (tile < tiles) {
            __pipeline_memcpy_async(&a[tile % STAGES][t / 4][t % 4 * 4], m + (top + t / 4) * inner + 16 * tile + t % 4 * 4, 16);
            __pipeline_memcpy_async(&b[tile % STAGES][t / 16][x], n + (16 * tile + t / 16) * cols + left + x, 16);
        }
        __pipeline_commit();
    };
    float sums[4][4] = {};
    for (int tile = 0; tile < STAGES - 1; tile++) request(tile);
    for (int tile = 0; tile < tiles; tile++) {
        request(tile + STAGES - 1);
        __pipeline_wait_prior(STAGES - 1);
        __syncthreads();
        for (int k = 0; k < 16; k++)
            for (int i = 0; i < 4; i++)
                for (int j = 0; j < 4; j++) sums[i][j] += a[tile % STAGES][y + i][k] * b[tile % STAGES][k][x + j];
        __syncthreads();
    }
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++) p[(top + y + i) * cols + left + x + j] = sums[i][j];
}

void matmul(const float* m, const float* n, float* p, int rows, int inner, int cols)
{
    pipelined<<<dim3(cols / 64, rows / 64), 256>>>(m, n, p, inner, cols);
}
