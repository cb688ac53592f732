// The plain kernel: one thread a cell, straight from global memory. Reports show its estimated time for comparison.
// It is launched as the reference is, and the grader defines the same macros. Its matrices are always row-major.
#ifdef USES_HALF
#include <cuda_fp16.h>
#endif
#ifdef USES_BFLOAT16
#include <cuda_bf16.h>
#endif

extern "C" __global__ void reference_plain(const M_TYPE* m, const N_TYPE* n, P_TYPE* p, int rows, int inner, int cols)
{
    const int row = blockIdx.y * blockDim.y + threadIdx.y, col = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows || col >= cols)
        return;
    SUM_TYPE sum = 0;
    for (int k = 0; k < inner; ++k)
        sum += (SUM_TYPE)m[row * inner + k] * (SUM_TYPE)n[k * cols + col];
    p[row * cols + col] = sum;
}
