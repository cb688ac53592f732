#include <mma.h>
using namespace nvcuda::wmma;

template <class Layout> using Factor = fragment<Layout, 16, 16, 8, precision::tf32, row_major>;

template <class Layout> __device__ void load_as_tf32(Factor<Layout>& factor, const float* start, int stride)
{
    load_matrix_sync(factor, start, stride);
    for (int i = 0; i < factor.num_elements; i++)
        factor.x[i] = __float_to_tf32(factor.x[i]);
}

// A block is one warp, which computes 32 x 32 cells as four fragments.
__global__ void matmul_kernel(const float* m, const float* n, float* p, int rows, int inner, int cols)
{
    const int top = blockIdx.y * 32, left = blockIdx.x * 32;
    Factor<matrix_a> a[2];
    Factor<matrix_b> b[2];
    fragment<accumulator, 16, 16, 8, float> sums[4];
    for (int i = 0; i < 4; i++)
        fill_fragment(sums[i], 0);
    for (int k = 0; k < inner; k += 8) {
        for (int i = 0; i < 2; i++) {
            load_as_tf32(a[i], m + (top + 16 * i) * inner + k, inner);
            load_as_tf32(b[i], n + k * cols + left + 16 * i, cols);
        }
        for (int i = 0; i < 4; i++)
            mma_sync(sums[i], a[i / 2], b[i % 2], sums[i]);
    }
    for (int i = 0; i < 4; i++)
        store_matrix_sync(p + (top + i / 2 * 16) * cols + left + i % 2 * 16, sums[i], cols, mem_row_major);
}

// Computes P = M x N. M is rows x inner, N is inner x cols, and all three are row-major, on the device.
void matmul(const float* m, const float* n, float* p, int rows, int inner, int cols)
{
    matmul_kernel<<<dim3(cols / 32, rows / 32), 32>>>(m, n, p, rows, inner, cols);
}
