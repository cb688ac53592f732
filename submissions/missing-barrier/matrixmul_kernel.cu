#pragma once

#include <stdio.h>

#include "matrixmul.h"

// Computes P = M * N. All three matrices are in device memory.
__global__ void MatrixMulKernel(Matrix M, Matrix N, Matrix P)
{
    __shared__ float Ms[MATRIX_SIZE][MATRIX_SIZE], Ns[MATRIX_SIZE][MATRIX_SIZE];
    int row = threadIdx.y, col = threadIdx.x;
    Ms[row][col] = M.elements[row * WM + col];
    Ns[row][col] = N.elements[row * WN + col];
    float sum = 0;
    for (int k = 0; k < WM; k++)
        sum += Ms[row][k] * Ns[k][col];
    P.elements[row * WP + col] = sum;
}
