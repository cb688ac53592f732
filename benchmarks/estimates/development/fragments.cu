// A warp computes EACH x EACH fragments on tensor cores, straight from global memory.
#include <mma.h>
using namespace nvcuda::wmma;

__global__ void fragments(const half* m, const half* n, float* p, int inner, int cols)
{
    int top = (blockIdx.y * 2 + threadIdx.y / 2) * 16 * EACH, left = (blockIdx.x * 2 + threadIdx.y % 2) * 16 * EACH;
    fragment<matrix_a, 16, 16, 16, half, row_major> a[EACH];
    fragment<matrix_b, 16, 16, 16, half, row_major> b[EACH];
    fragment<accumulator, 16, 16, 16, float> sums[EACH * EACH];
    for (auto& sum : sums) fill_fragment(sum, 0);
    for (int k = 0; k < inner; k += 16) {
        for (int i = 0; i < EACH; i++) {
            load_matrix_sync(a[i], m + (top + 16 * i) * inner + k, inner);
            load_matrix_sync(b[i], n + k * cols + left + 16 * i, cols);
        }
        for (int i = 0; i < EACH * EACH; i++) mma_sync(sums[i], a[i / EACH], b[i % EACH], sums[i]);
    }
    for (int i = 0; i < EACH * EACH; i++)
        store_matrix_sync(p + (top + i / EACH * 16) * cols + left + i % EACH * 16, sums[i], cols, mem_row_major);
}

void matmul(const half* m, const half* n, float* p, int rows, int inner, int cols)
{
    fragments<<<dim3(cols / 32 / EACH, rows / 32 / EACH), dim3(32, 4)>>>(m, n, p, inner, cols);
}
