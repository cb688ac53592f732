#pragma once

#include <stdio.h>

#include "matrixmul.h"

// Computes P = M * N. All three matrices are in device memory.
__global__ void MatrixMulKernel(Matrix M, Matrix N, Matrix P)
{
    unsigned int row = threadIdx.y;
    unsigned int col = threadIdx.x;
    float sum = 0.0f;
    for (unsigned int k = 0; k < M.width; ++k)
        sum += M.elements[row * M.width + k] * N.elements[k * N.width + col];
    P.elements[row * P.width + col] = sum;
}
