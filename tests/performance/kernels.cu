// Kernels whose counts and limits are known. All take (in, out, n).
extern "C" __global__ void ragged(const float* in, float* out, int n)
{
    __shared__ float tile[64][2];
    float sum = 0;
    for (int k = threadIdx.x; k < n; k += blockDim.x)
        sum += in[3 * k] * in[k + 1];
    tile[threadIdx.x][0] = sum;
    __syncthreads();
    if (threadIdx.x % 3)
        out[5 * threadIdx.x] = sum * tile[63 - threadIdx.x][0];
}

extern "C" __global__ void guarded(const float* in, float* out, int n)
{
    int row = blockIdx.y * blockDim.y + threadIdx.y, col = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= n || col >= n) return;
    float sum = 0;
    for (int k = 0; k < n; k++) sum += in[row * n + k] * in[k * n + col];
    out[row * n + col] = sum;
}

extern "C" __global__ void skips_zeros(const float* in, float* out, int n)
{
    for (int k = 0; in[k] != 0; k++) out[k] = n;
}

extern "C" __global__ void prints(const float* in, float* out, int n) { printf("%d\n", n); }

extern "C" __global__ void endless(const float* in, float* out, int n)
{
    for (long k = 0; k < (long)n * n * n; k++) out[k % n] += 1;
}

extern "C" __global__ void __launch_bounds__(1024, 2) spills(const float* in, float* out, int n)
{
    float sums[48] = {};
    for (int k = 0; k < n; k++)
#pragma unroll
        for (int i = 0; i < 48; i++) sums[i] = sums[i] * in[k] + i;
#pragma unroll
    for (int i = 0; i < 48; i++) out[i * n + threadIdx.x] = sums[i];
}
