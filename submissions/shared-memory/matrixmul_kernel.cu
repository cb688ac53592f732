#pragma once

#include <stdio.h>

#include "matrixmul.h"

// Computes P = M * N. All three matrices are in device memory.
__global__ void MatrixMulKernel(Matrix M, Matrix N, Matrix P)
{
    __shared__ float Ms[MATRIX_SIZE][MATRIX_SIZE];
    __shared__ float Ns[MATRIX_SIZE][MATRIX_SIZE];
    int row = threadIdx.y, col = threadIdx.x;
    Ms[row][col] = M.elements[row * MATRIX_SIZE + col];
    Ns[row][col] = N.elements[row * MATRIX_SIZE + col];
    __syncthreads();
    float sum = 0.0f;
    for (int k = 0; k < MATRIX_SIZE; ++k)
        sum += Ms[row][k] * Ns[k][col];
    P.elements[row * MATRIX_SIZE + col] = sum;
}
