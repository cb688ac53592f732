// Four warps compute 64 x 64 cells on tensor cores, from tiles in shared memory: halves, or with TF32 floats.
#include <mma.h>
using namespace nvcuda::wmma;
#if TF32
using Stored = float;
using Factor = precision::tf32;
#else
using Stored = half;
using Factor = half;
#endif
const int K = TF32 ? 8 : 16, AT_ONCE = 16 / sizeof(Stored);

__global__ void tensor_tiles(const Stored* m, const Stored* n, float* p, int inner, int cols)
{
    __shared__ __align__(32) Stored a[64][32 + PADDING], b[32][64 + PADDING];
    const int top = blockIdx.y * 64, left = blockIdx.x * 64, y = threadIdx.x / 64 * 32, x = threadIdx.x / 32 % 2 * 32;
    fragment<accumulator, 16, 16, K, float> sums[4];
    for (auto& sum : sums) fill_fragment(sum, 0);
    for (int start = 0; start < inner; start += 32) {
        for (int turn = 0; turn < 16 / AT_ONCE; turn++) {
            int at = (turn * 128 + threadIdx.x) * AT_ONCE;
            *(int4*)&a[at / 32][at % 32] = *(const int4*)&m[(top + at / 32) * inner + start + at % 32];
            *(int4*)&b[at / 64][at % 64] = *(const int4*)&n[(start + at / 64) * cols + left + at % 64];
        }
        __syncthreads();
        for (int k = 0; k < 32; k += K) {
            fragment<matrix_a, 16, 16, K, Factor, row_major> left_factors[2];
            fragment<matrix_b, 16, 16, K, Factor, row_major> right_factors[2];
            for (int i = 0; i < 2; i++) {
                load_matrix_sync(left_factors[i], &a[y + 16 * i][k], 32 + PADDING);
                load_matrix_sync(right_factors[i], &b[k][x + 16 * i], 64 + PADDING);
            }
            for (int i = 0; i < 4; i++) mma_sync(sums[i], left_factors[i / 2], right_factors[i % 2], sums[i]);
        }
        __syncthreads();
    }
    for (int i = 0; i < 4; i++)
        store_matrix_sync(p + (top + y + i / 2 * 16) * cols + left + x + i % 2 * 16, sums[i], cols, mem_row_major);
}

void matmul(const Stored* m, const Stored* n, float* p, int rows, int inner, int cols)
{
    tensor_tiles<<<dim3(cols / 64, rows / 64), 128>>>(m, n, p, inner, cols);
}
