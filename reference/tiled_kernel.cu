// The reference: P = ALPHA * M * N + BETA * P for any shape, through shared memory. Every expected product comes from
// it. Launch it with TILE x TILE blocks, on a grid that covers P with x along the columns.
// The grader defines the macros below for each rubric. Without them, the matrices are row-major floats.
#define TILE 16

#ifndef SUM_TYPE
#define M_TYPE float
#define N_TYPE float
#define P_TYPE float
#define SUM_TYPE float
#define M_BY_COLUMNS 0
#define N_BY_COLUMNS 0
#define P_BY_COLUMNS 0
#define PADDING 0
#define ALPHA 1
#define BETA 0
#endif

#ifdef USES_HALF
#include <cuda_fp16.h>
#endif
#ifdef USES_BFLOAT16
#include <cuda_bf16.h>
#endif

template <bool by_columns>
__device__ int index_of(int row, int col, int height, int width)
{
    return by_columns ? col * (height + PADDING) + row : row * (width + PADDING) + col;
}

extern "C" __global__ void reference_tiled(const M_TYPE* m, const N_TYPE* n, P_TYPE* p, int rows, int inner, int cols)
{
    __shared__ SUM_TYPE m_tile[TILE][TILE];
    __shared__ SUM_TYPE n_tile[TILE][TILE];
    const int x = threadIdx.x, y = threadIdx.y;
    const int row = blockIdx.y * TILE + y, col = blockIdx.x * TILE + x;

    SUM_TYPE sum = 0;
    for (int start = 0; start < inner; start += TILE) {
        // Threads past an edge stay, to pad the tiles with zeros.
        const bool in_m = row < rows && start + x < inner, in_n = col < cols && start + y < inner;
        m_tile[y][x] = in_m ? (SUM_TYPE)m[index_of<M_BY_COLUMNS>(row, start + x, rows, inner)] : 0;
        n_tile[y][x] = in_n ? (SUM_TYPE)n[index_of<N_BY_COLUMNS>(start + y, col, inner, cols)] : 0;
        __syncthreads();
        for (int k = 0; k < TILE; ++k)
            sum += m_tile[y][k] * n_tile[k][x];
        __syncthreads();
    }
    if (row < rows && col < cols) {
        P_TYPE& cell = p[index_of<P_BY_COLUMNS>(row, col, rows, cols)];
        sum *= (SUM_TYPE)ALPHA;
        cell = BETA == 0 ? sum : sum + (SUM_TYPE)BETA * (SUM_TYPE)cell;  // with no beta, P is unset and never read
    }
}
