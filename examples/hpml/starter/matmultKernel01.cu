#include "matmultKernel.h"

// Computes C = A * B. Build with -DFOOTPRINT_SIZE=32.
__global__ void MatMulKernel(Matrix A, Matrix B, Matrix C)
{
    // Your kernel goes here.
}
