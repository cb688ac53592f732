#include "matmultKernel.h"

#define EACH (FOOTPRINT_SIZE / BLOCK_SIZE)  // the cells of one thread along each side

// Computes C = A * B. Build with -DFOOTPRINT_SIZE=32.
__global__ void MatMulKernel(Matrix A, Matrix B, Matrix C)
{
    __shared__ float a_tile[FOOTPRINT_SIZE][FOOTPRINT_SIZE], b_tile[FOOTPRINT_SIZE][FOOTPRINT_SIZE];
    const int top = blockIdx.y * FOOTPRINT_SIZE, left = blockIdx.x * FOOTPRINT_SIZE;

    float sums[EACH][EACH] = {};
    for (int start = 0; start < A.width; start += FOOTPRINT_SIZE) {
        for (int y = threadIdx.y; y < FOOTPRINT_SIZE; y += BLOCK_SIZE)
            for (int x = threadIdx.x; x < FOOTPRINT_SIZE; x += BLOCK_SIZE) {
                a_tile[y][x] = A.elements[(top + y) * A.stride + start + x];
                b_tile[y][x] = B.elements[(start + y) * B.stride + left + x];
            }
        __syncthreads();
        for (int k = 0; k < FOOTPRINT_SIZE; k++)
            for (int i = 0; i < EACH; i++)
                for (int j = 0; j < EACH; j++)
                    sums[i][j] += a_tile[threadIdx.y + i * BLOCK_SIZE][k] * b_tile[k][threadIdx.x + j * BLOCK_SIZE];
        __syncthreads();
    }
    for (int i = 0; i < EACH; i++)
        for (int j = 0; j < EACH; j++)
            C.elements[(top + threadIdx.y + i * BLOCK_SIZE) * C.stride + left + threadIdx.x + j * BLOCK_SIZE] = sums[i][j];
}
