// index: tx ty row col base k r c
// size: rows inner cols kTile height width
// array: M N left right
#include <cooperative_groups.h>
#include <cstddef>
namespace cg = cooperative_groups;
using real = float;
constexpr int kTile = 16;

// Produit matriciel par tuiles — 分块矩阵乘法
__global__ void __launch_bounds__(kTile * kTile) matmul_kernel(const float* M, const float* N, float* P, int rows, int inner, int cols)
{
    cg::thread_block block = cg::this_thread_block();
    __shared__ __align__(16) real left[kTile][kTile];
    __shared__ __align__(16) real right[kTile][kTile];
    const auto tx = block.thread_index().x;
    const auto ty = block.thread_index().y;
    const auto row = blockIdx.y * kTile + ty;
    const auto col = blockIdx.x * kTile + tx;
    auto fetch = [](const float* from, int r, int c, int height, int width) {
        return r < height && c < width ? from[r * width + c] : 0.0f;
    };
    real sum = 0;
    for (int base = 0; base < inner; base += kTile) {
        real& mine = left[ty][tx];
        mine = fetch(M, row, base + tx, rows, inner);
        right[ty][tx] = fetch(N, base + ty, col, inner, cols);
        block.sync();
#pragma unroll
        for (std::size_t k = 0; k < kTile; ++k)
            sum += left[ty][k] * right[k][tx];
        block.sync();
    }
    if (row < rows && col < cols)
        P[static_cast<std::size_t>(row) * cols + col] = sum;
}
// Host code
    const dim3 threads(kTile, kTile);
    const auto across = (cols + kTile - 1) / kTile;
    const auto down = (rows + kTile - 1) / kTile;
    matmul_kernel<<<dim3(across, down), threads>>>(M, N, P, rows, inner, cols);
