// A whole program, as a student might write it. -DKERNEL chooses the kernel, and -DSIDE the size.
#include <cstdio>
#include <cuda_fp16.h>
#include <vector>

#ifndef TYPE
#define TYPE float
#endif
#ifndef REPEATS
#define REPEATS 1
#endif
#ifdef MANAGED
#define cudaMalloc cudaMallocManaged
#endif
#define TILE 16
typedef TYPE number;

__global__ void naive(const number* a, const number* b, number* c, int n) {
    int row = blockIdx.y * TILE + threadIdx.y, col = blockIdx.x * TILE + threadIdx.x;
    if (row >= n || col >= n) return;
    number sum = 0;
    for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + col];
    c[row * n + col] = sum;
}

// pocl.cl has the same kernel.
__global__ void tiled(const number* a, const number* b, number* c, int n) {
    __shared__ number left[TILE][TILE], right[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * TILE + y, col = blockIdx.x * TILE + x;
    number sum = 0;
    for (int at = 0; at < n; at += TILE) {
        left[y][x] = row < n && at + x < n ? a[row * n + at + x] : number(0);
        right[y][x] = col < n && at + y < n ? b[(at + y) * n + col] : number(0);
        __syncthreads();
        for (int k = 0; k < TILE; ++k) sum += left[y][k] * right[k][x];
        __syncthreads();
    }
    if (row < n && col < n) c[row * n + col] = sum;
}

// Each thread has 8 x 8 cells of a 128 x 128 tile, and loads four floats at once. The side must be a multiple of 128.
__global__ void blocked(const float* a, const float* b, float* c, int n) {
    __shared__ __align__(16) float left[8][128], right[8][128];
    int x = threadIdx.x, y = threadIdx.y, t = y * TILE + x, top = blockIdx.y * 128, start = blockIdx.x * 128;
    float sums[8][8] = {};
    for (int at = 0; at < n; at += 8) {
        float4 four = *(const float4*)&a[(top + t / 2) * n + at + t % 2 * 4];
        left[t % 2 * 4][t / 2] = four.x, left[t % 2 * 4 + 1][t / 2] = four.y;
        left[t % 2 * 4 + 2][t / 2] = four.z, left[t % 2 * 4 + 3][t / 2] = four.w;
        *(float4*)&right[t / 32][t % 32 * 4] = *(const float4*)&b[(at + t / 32) * n + start + t % 32 * 4];
        __syncthreads();
        for (int k = 0; k < 8; ++k)
            for (int i = 0; i < 8; ++i)
                for (int j = 0; j < 8; ++j) sums[i][j] += left[k][y * 8 + i] * right[k][x * 8 + j];
        __syncthreads();
    }
    for (int i = 0; i < 8; ++i)
        for (int j = 0; j < 8; ++j) c[(top + y * 8 + i) * n + start + x * 8 + j] = sums[i][j];
}

int main() {
    const int n = SIDE, bytes = n * n * sizeof(number), tile = (void*)KERNEL == (void*)blocked ? 128 : TILE;
    std::vector<number> a(n * n), b(n * n), c(n * n);
    for (int i = 0; i < n * n; ++i) a[i] = i % 7 - 3, b[i] = i % 5 - 2;
    number *on_a, *on_b, *on_c;
    cudaMalloc(&on_a, bytes), cudaMalloc(&on_b, bytes), cudaMalloc(&on_c, bytes);
    cudaMemcpy(on_a, a.data(), bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(on_b, b.data(), bytes, cudaMemcpyHostToDevice);
    dim3 grid((n + tile - 1) / tile, (n + tile - 1) / tile);
    for (int repeat = 0; repeat < REPEATS; ++repeat) KERNEL<<<grid, dim3(TILE, TILE)>>>(on_a, on_b, on_c, n);
    cudaMemcpy(c.data(), on_c, bytes, cudaMemcpyDeviceToHost);
    double total = 0;
    for (int i = 0; i < n * n; ++i) total += fabs(float(c[i])) * (1 + i % 11);
    printf("%.0f\n", total);
    cudaFree(on_a), cudaFree(on_b), cudaFree(on_c);
}
