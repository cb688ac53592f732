// Products of square matrices, in 16 x 16 tiles, that use asynchronous copies or tensor cores in each way that CUDA
// offers. The width is a multiple of 16, unless a kernel says otherwise.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda_bf16.h>
#include <cuda_pipeline.h>
#include <mma.h>

#include <cuda/barrier>
#include <cuda/pipeline>

#pragma nv_diag_suppress static_var_with_dynamic_init
namespace cg = cooperative_groups;
using namespace nvcuda;

#define KERNEL(name, In, Out) extern "C" __global__ void name(const In* m, const In* n, Out* p, int width)
#define TX threadIdx.x
#define TY threadIdx.y
#define ROW (blockIdx.y * 16 + TY)
#define COL (blockIdx.x * 16 + TX)

struct alignas(16) Tiles {
    float m[16][16], n[16][16];
};

__device__ float add_products(float sum, const Tiles& tiles) {
    for (int k = 0; k < 16; k++) sum += tiles.m[TY][k] * tiles.n[k][TX];
    return sum;
}

// Blocks of 16 x 16 threads.

KERNEL(primitives, float, float) {
    __shared__ Tiles tiles[2];
    float sum = 0;
    for (int t = -1; t < width / 16; t++) {
        if (int k = 16 * (t + 1); k < width) {
            __pipeline_memcpy_async(&tiles[(t + 1) % 2].m[TY][TX], &m[ROW * width + k + TX], 4);
            __pipeline_memcpy_async(&tiles[(t + 1) % 2].n[TY][TX], &n[(k + TY) * width + COL], 4);
        }
        __pipeline_commit();
        if (t < 0) continue;
        __pipeline_wait_prior(1);
        __syncthreads();  // the copies of all threads have arrived
        sum = add_products(sum, tiles[t % 2]);
        __syncthreads();  // the tiles are free again
    }
    p[ROW * width + COL] = sum;
}

__device__ void copy_four(float* to, const float* from, int count) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"((unsigned)__cvta_generic_to_shared(to)),
                 "l"(from), "r"(4 * max(0, min(count, 4))) : "memory");
}

// Uses only the first width - 6 terms of each sum, and has the hardware fill the rest of a tile with zeros.
KERNEL(zero_fill, float, float) {
    __shared__ Tiles tiles;
    float sum = 0;
    for (int k = 0; k < width; k += 16) {
        int left = width - 6 - k;
        if (TX % 4 == 0) {
            copy_four(&tiles.m[TY][TX], &m[ROW * width + k + TX], left - (int)TX);
            copy_four(&tiles.n[TY][TX], &n[(k + TY) * width + COL], (int)TY < left ? 4 : 0);
        }
        asm volatile("cp.async.wait_all;" ::: "memory");
        __syncthreads();
        sum = add_products(sum, tiles);
        __syncthreads();
    }
    p[ROW * width + COL] = sum;
}

KERNEL(groups, float, float) {
    __shared__ Tiles tiles;
    auto block = cg::this_thread_block();
    float sum = 0;
    for (int k = 0; k < width; k += 16) {
        for (int row = 0; row < 16; row++) {
            cg::memcpy_async(block, tiles.m[row], &m[(blockIdx.y * 16 + row) * width + k], 64);
            cg::memcpy_async(block, tiles.n[row], &n[(k + row) * width + blockIdx.x * 16], 64);
        }
        cg::wait(block);
        sum = add_products(sum, tiles);
        block.sync();
    }
    p[ROW * width + COL] = sum;
}

KERNEL(barrier, float, float) {
    __shared__ Tiles tiles;
    __shared__ cuda::barrier<cuda::thread_scope_block> ready;
    if (TX + TY == 0) init(&ready, 256);
    __syncthreads();  // the barrier exists
    float sum = 0;
    for (int k = 0; k < width; k += 16) {
        cuda::memcpy_async(&tiles.m[TY][TX], &m[ROW * width + k + TX], sizeof(float), ready);
        cuda::memcpy_async(&tiles.n[TY][TX], &n[(k + TY) * width + COL], sizeof(float), ready);
        ready.arrive_and_wait();  // for the copies
        sum = add_products(sum, tiles);
        ready.arrive_and_wait();  // for the readers
    }
    p[ROW * width + COL] = sum;
}

KERNEL(block_pipeline, float, float) {
    __shared__ Tiles tiles[2];
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
    auto pipeline = cuda::make_pipeline(cg::this_thread_block(), &state);
    float sum = 0;
    for (int t = 0, next = 0; t < width / 16; t++) {
        for (; next < min(t + 2, width / 16); next++) {
            pipeline.producer_acquire();
            cuda::memcpy_async(&tiles[next % 2].m[TY][TX], &m[ROW * width + next * 16 + TX], 4, pipeline);
            cuda::memcpy_async(&tiles[next % 2].n[TY][TX], &n[(next * 16 + TY) * width + COL], 4, pipeline);
            pipeline.producer_commit();
        }
        pipeline.consumer_wait();
        sum = add_products(sum, tiles[t % 2]);
        pipeline.consumer_release();
    }
    p[ROW * width + COL] = sum;
}

// Blocks of one warp.

template <class Element, int K, class Layout, class In, class Out>
__device__ void warp_product(const In* m, const In* n, Out* p, int width) {
    __shared__ alignas(32) In tile[16 * 16];
    wmma::fragment<wmma::matrix_a, 16, 16, K, Element, wmma::row_major> a;
    wmma::fragment<wmma::matrix_b, 16, 16, K, Element, Layout> b;
    wmma::fragment<wmma::accumulator, 16, 16, K, Out> sum;
    wmma::fill_fragment(sum, 0);
    for (int k = 0; k < width; k += K) {
        constexpr bool by_rows = cuda::std::is_same_v<Layout, wmma::row_major>;
        for (int i = TX; i < K * 16; i += 32)
            tile[by_rows ? i : i % 16 * 16 + i / 16] = n[(k + i / 16) * width + blockIdx.x * 16 + i % 16];
        wmma::load_matrix_sync(a, &m[blockIdx.y * 16 * width + k], width);
        wmma::load_matrix_sync(b, tile, 16);
        if constexpr (K == 8)
            for (int i = 0; i < 4; i++) a.x[i] = wmma::__float_to_tf32(a.x[i]), b.x[i] = wmma::__float_to_tf32(b.x[i]);
        wmma::mma_sync(sum, a, b, sum);
    }
    wmma::store_matrix_sync(&p[blockIdx.y * 16 * width + blockIdx.x * 16], sum, width, wmma::mem_row_major);
}
KERNEL(wmma_half, half, float) { warp_product<half, 16, wmma::row_major>(m, n, p, width); }
KERNEL(wmma_half_sum, half, half) { warp_product<half, 16, wmma::col_major>(m, n, p, width); }
KERNEL(wmma_bfloat16, __nv_bfloat16, float) { warp_product<__nv_bfloat16, 16, wmma::col_major>(m, n, p, width); }
KERNEL(wmma_tf32, float, float) { warp_product<wmma::precision::tf32, 8, wmma::row_major>(m, n, p, width); }
KERNEL(wmma_int8, signed char, int) { warp_product<signed char, 16, wmma::row_major>(m, n, p, width); }

KERNEL(mma_half, half, float) {
    __shared__ alignas(16) half ms[16][16], ns[16][16];
    float sum[2][4] = {};
    int row = TX % 16, col = TX / 16 * 8;
    for (int k = 0; k < width; k += 16) {
        __pipeline_memcpy_async(&ms[row][col], &m[(blockIdx.y * 16 + row) * width + k + col], 16);
        __pipeline_memcpy_async(&ns[row][col], &n[(k + row) * width + blockIdx.x * 16 + col], 16);
        __pipeline_commit();
        __pipeline_wait_prior(0);
        __syncwarp();
        unsigned a[4], b[4];
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(a[0]), "=r"(a[1]), "=r"(a[2]), "=r"(a[3])
                     : "r"((unsigned)__cvta_generic_to_shared(&ms[row][col])));
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(b[0]), "=r"(b[1]), "=r"(b[2]), "=r"(b[3])
                     : "r"((unsigned)__cvta_generic_to_shared(&ns[row][col])));
        for (int half = 0; half < 2; half++)
            asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, "
                "{%0, %1, %2, %3};"
                : "+f"(sum[half][0]), "+f"(sum[half][1]), "+f"(sum[half][2]), "+f"(sum[half][3])
                : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[2 * half]), "r"(b[2 * half + 1]));
        __syncwarp();
    }
    for (int i = 0; i < 8; i++) {
        int y = blockIdx.y * 16 + TX / 4 + i % 4 / 2 * 8, x = blockIdx.x * 16 + i / 4 * 8 + TX % 4 * 2 + i % 2;
        p[y * width + x] = sum[i / 4][i % 4];
    }
}
