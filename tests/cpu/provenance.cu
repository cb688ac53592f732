// Products of 8 x 8 matrices by one block of 8 x 8 threads, whose factors travel in different ways.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#define KERNEL(name, T, SUM) extern "C" __global__ void name(const T* m, const T* n, SUM* p)
#define ROW threadIdx.y
#define COL threadIdx.x

template <class T, class Sum>
__device__ void tiled(const T* m, const T* n, Sum* p) {
    __shared__ T ms[8][8], ns[8][8];
    ms[ROW][COL] = m[ROW * 8 + COL];
    ns[ROW][COL] = n[ROW * 8 + COL];
    __syncthreads();
    Sum sum = 0;
    for (int k = 0; k < 8; k++) sum += (Sum)ms[ROW][k] * (Sum)ns[k][COL];
    p[ROW * 8 + COL] = sum;
}
KERNEL(floats, float, float) { tiled(m, n, p); }
KERNEL(doubles, double, double) { tiled(m, n, p); }
KERNEL(ints, int, int) { tiled(m, n, p); }
KERNEL(bytes, signed char, int) { tiled(m, n, p); }
KERNEL(halves, half, float) { tiled(m, n, p); }
KERNEL(bfloats, __nv_bfloat16, float) { tiled(m, n, p); }

KERNEL(bfloat_arithmetic, __nv_bfloat16, float) {
    __nv_bfloat16 sum = 0;
    for (int k = 0; k < 8; k++) sum = __hadd(sum, __hmul(m[ROW * 8 + k], n[k * 8 + COL]));
    p[ROW * 8 + COL] = sum;
}

KERNEL(half_pairs, half, float) {
    half2 sum = __float2half2_rn(0);
    for (int k = 0; k < 8; k += 2)
        sum = __hfma2(*(const half2*)&m[ROW * 8 + k], __halves2half2(n[k * 8 + COL], n[k * 8 + 8 + COL]), sum);
    p[ROW * 8 + COL] = __low2float(sum) + __high2float(sum);
}

KERNEL(shuffled_doubles, double, double) {
    double mine = m[ROW * 8 + COL], sum = 0;
    for (int k = 0; k < 8; k++) sum += __shfl_sync(~0u, mine, k, 8) * n[k * 8 + COL];
    p[ROW * 8 + COL] = sum;
}

__device__ __noinline__ float times(float a, float b) { return a * b; }
KERNEL(local_array_and_call, float, float) {
    float row[8], sum = 0;
    for (int k = 0; k < 8; k++) row[(k + COL) % 8] = m[ROW * 8 + k];
    for (int k = 0; k < 8; k++) sum += times(row[(k + COL) % 8], n[k * 8 + COL]);
    p[ROW * 8 + COL] = sum;
}

KERNEL(through_global_memory, float, float) {
    volatile float* cell = &p[ROW * 8 + COL];
    *cell = 0;
    for (int k = 0; k < 8; k++) {
        if ((k + COL) % 2) *cell += m[ROW * 8 + k] * n[k * 8 + COL];
        else atomicAdd((float*)cell, m[ROW * 8 + k] * n[k * 8 + COL]);
    }
}

KERNEL(tiles_not_shared, float, float) {
    float ms[8][8], ns[8][8], sum = 0;
    ms[ROW][COL] = m[ROW * 8 + COL];
    ns[ROW][COL] = n[ROW * 8 + COL];
    __syncthreads();
    for (int k = 0; k < 8; k++) sum += ms[ROW][k] * ns[k][COL];
    p[ROW * 8 + COL] = sum;
}
