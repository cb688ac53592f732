// index: r c tr tc t e aIdx bIdx
// size: m n p numARows numAColumns numBColumns numCRows numCColumns TW
// array: A B shA shB gpuA gpuB gpuC hostA hostB
#ifndef TW
#define TW 16
#endif
#define CEIL_DIV(a, b) (((a) + (b) - 1) / (b))

// A is m×n, B is n×p
__global__ void matrixMultiply(const float* __restrict__ A, const float* __restrict__ B, float* __restrict__ C, int m, int n, int p)
{
    __shared__ __align__(16) float shA[TW * TW];
    __shared__ __align__(16) float shB[TW * TW];
    const int tr = threadIdx.y;
    const int tc = threadIdx.x;
    const int r = blockIdx.y * TW + tr;
    const int c = blockIdx.x * TW + tc;
    float total = 0;
    for (int t = 0; t < CEIL_DIV(n, TW); ++t) {
        const int aIdx = t * TW + tc;
        const int bIdx = t * TW + tr;
        float fromA = 0, fromB = 0;
        if (r < m && aIdx < n) fromA = A[r * n + aIdx];
        if (bIdx < n && c < p) fromB = B[bIdx * p + c];
        shA[tr * TW + tc] = fromA;
        shB[tr * TW + tc] = fromB;
        __syncthreads();
        for (int e = 0; e < TW; ++e)
            total += shA[tr * TW + e] * shB[e * TW + tc];
        __syncthreads();
    }
    if (r < m && c < p) C[r * p + c] = total;
}
// Host code
    float* gpuA = nullptr;
    float* gpuB = nullptr;
    float* gpuC = nullptr;
    const std::size_t bytesA = sizeof(float) * numARows * numAColumns;
    const std::size_t bytesB = sizeof(float) * numAColumns * numBColumns;
    const std::size_t bytesC = sizeof(float) * numCRows * numCColumns;
    cudaMalloc(&gpuA, bytesA);
    cudaMalloc(&gpuB, bytesB);
    cudaMalloc(&gpuC, bytesC);
    cudaMemcpy(gpuA, hostA, bytesA, cudaMemcpyHostToDevice);
    cudaMemcpy(gpuB, hostB, bytesB, cudaMemcpyHostToDevice);
    dim3 tile(TW, TW);
    dim3 tiles(CEIL_DIV(numCColumns, TW), CEIL_DIV(numCRows, TW));
    matrixMultiply<<<tiles, tile>>>(gpuA, gpuB, gpuC, numARows, numAColumns, numBColumns);
    cudaMemcpy(hostC, gpuC, bytesC, cudaMemcpyDeviceToHost);
    cudaFree(gpuA);
    cudaFree(gpuB);
    cudaFree(gpuC);
