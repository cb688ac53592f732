#pragma once

#include <stdio.h>

#include "matrixmul.h"
#define TILE 16

// Computes P = M * N. All three matrices are in device memory.
__global__ void MatrixMulKernel(Matrix M, Matrix N, Matrix P)
{
    __shared__ float Ms[TILE][TILE], Ns[TILE][TILE];
    int tx = threadIdx.x, ty = threadIdx.y;
    int row = blockIdx.y * TILE + ty, col = blockIdx.x * TILE + tx;
    float sum = 0;
    for (int start = 0; start < M.width; start += TILE) {
        Ms[ty][tx] = row < M.height && start + tx < M.width ? M.elements[row * M.width + start + tx] : 0;
        Ns[ty][tx] = col < N.width && start + ty < N.height ? N.elements[(start + ty) * N.width + col] : 0;
        __syncthreads();
        for (int k = 0; k < TILE; k++) sum += Ms[ty][k] * Ns[k][tx];
        __syncthreads();
    }
    if (row < P.height && col < P.width) P.elements[row * P.width + col] = sum;
}
