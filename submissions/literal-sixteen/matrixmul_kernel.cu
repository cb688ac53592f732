#pragma once

#include <stdio.h>

#include "matrixmul.h"

// Computes P = M * N. All three matrices are in device memory.
__global__ void MatrixMulKernel(Matrix M, Matrix N, Matrix P)
{
    float sum = 0;
    for (int k = 0; k < 16; k++)
        sum += M.elements[threadIdx.y * 16 + k] * N.elements[k * 16 + threadIdx.x];
    P.elements[threadIdx.y * 16 + threadIdx.x] = sum;
}
