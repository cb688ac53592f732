#pragma once

#include <stdio.h>

#include "matrixmul.h"
#define TILE 16

// Computes P = M * N. All three matrices are in device memory.
__global__ void MatrixMulKernel(Matrix M, Matrix N, Matrix P)
{
    // Your kernel goes here.
}
