#include "types.h"

// Computes C = A * B for row-major N x N matrices.
__global__ void matMul(int N, _DOUBLE_* C, _DOUBLE_* A, _DOUBLE_* B)
{
    __shared__ _DOUBLE_ a_tile[BLOCKDIM_X][BLOCKDIM_X], b_tile[BLOCKDIM_X][BLOCKDIM_X];
    const int x = threadIdx.x, y = threadIdx.y;
    const int row = blockIdx.y * BLOCKDIM_X + y, col = blockIdx.x * BLOCKDIM_X + x;

    _DOUBLE_ sum = 0;
    for (int start = 0; start < N; start += BLOCKDIM_X) {
        a_tile[y][x] = row < N && start + x < N ? A[row * N + start + x] : 0;
        b_tile[y][x] = col < N && start + y < N ? B[(start + y) * N + col] : 0;
        __syncthreads();
        for (int i = 0; i < BLOCKDIM_X; i++)
            sum += a_tile[y][i] * b_tile[i][x];
        __syncthreads();
    }
    if (row < N && col < N)
        C[row * N + col] = sum;
}
