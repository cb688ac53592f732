#include "types.h"

// Computes C = A * B for row-major N x N matrices.
__global__ void matMul(int N, _DOUBLE_* C, _DOUBLE_* A, _DOUBLE_* B)
{
    // Your kernel goes here.
}
