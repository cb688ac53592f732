#pragma once

#include <stdio.h>

#include "matrixmul.h"

// Computes P = M * N. All three matrices are in device memory.
__global__ void MatrixMulKernel(Matrix M, Matrix N, Matrix P)
{
    int row = threadIdx.x, col = threadIdx.y;
    float sum = 0;
    for (int k = 0; k < WM; k++)
        sum += M.elements[row * M.pitch + k] * N.elements[k * N.pitch + col];
    P.elements[row * P.pitch + col] = sum;
}
