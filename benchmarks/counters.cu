// Square products whose counts counters.py compares with Nsight Compute's. Each has a thread an element of p,
// in blocks of 16 x 16, unless it says otherwise.
#define KERNEL(name) extern "C" __global__ void name(const float* m, const float* n, float* p, int width)
#define TILE 16

__device__ void multiply(const float* m, const float* n, float* p, int width, int row, int col) {
    if (row >= width || col >= width) return;
    float sum = 0;
    for (int k = 0; k < width; k++) sum += m[row * width + k] * n[k * width + col];
    p[row * width + col] = sum;
}

KERNEL(plain) { multiply(m, n, p, width, blockIdx.y * TILE + threadIdx.y, blockIdx.x * TILE + threadIdx.x); }

KERNEL(rows_on_x) { multiply(m, n, p, width, blockIdx.x * TILE + threadIdx.x, blockIdx.y * TILE + threadIdx.y); }

// The tile of n is stored by rows, or by columns, which makes its words share banks. Volatile keeps the assembler
// from joining neighbouring loads into wider ones.
template <typename Cell, bool by_columns>
__device__ void multiply_tiled(const float* m, const float* n, float* p, int width) {
    __shared__ Cell ms[TILE][TILE], ns[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * TILE + y, col = blockIdx.x * TILE + x;
    float sum = 0;
    for (int start = 0; start < width; start += TILE) {
        ms[y][x] = row < width && start + x < width ? m[row * width + start + x] : 0;
        (by_columns ? ns[x][y] : ns[y][x]) = col < width && start + y < width ? n[(start + y) * width + col] : 0;
        __syncthreads();
        for (int k = 0; k < TILE; k++) sum += ms[y][k] * (by_columns ? ns[x][k] : ns[k][x]);
        __syncthreads();
    }
    if (row < width && col < width) p[row * width + col] = sum;
}

KERNEL(tiled) { multiply_tiled<float, false>(m, n, p, width); }

KERNEL(tiled_volatile) { multiply_tiled<volatile float, false>(m, n, p, width); }

KERNEL(by_columns) { multiply_tiled<float, true>(m, n, p, width); }

KERNEL(by_columns_volatile) { multiply_tiled<volatile float, true>(m, n, p, width); }

// Four elements of a row a thread, so a block covers 16 x 64. The width must be a multiple of 64.
KERNEL(float4_tiled) {
    __shared__ float4 ns[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * TILE + y, col = (blockIdx.x * TILE + x) * 4;
    if (col >= width) return;
    float4 sum = {0, 0, 0, 0};
    for (int start = 0; start < width; start += TILE) {
        ns[y][x] = *(const float4*)&n[(start + y) * width + col];
        __syncthreads();
        for (int k = 0; k < TILE; k++) {
            float a = m[row * width + start + k];
            float4 b = ns[k][x];
            sum = {sum.x + a * b.x, sum.y + a * b.y, sum.z + a * b.z, sum.w + a * b.w};
        }
        __syncthreads();
    }
    *(float4*)&p[row * width + col] = sum;
}
