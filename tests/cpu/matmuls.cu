// Products of square matrices, from the plainest to what a keen student writes.
#define KERNEL(name) extern "C" __global__ void name(const float* m, const float* n, float* p, int width)

KERNEL(plain) {
    int row = blockIdx.y * blockDim.y + threadIdx.y, col = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= width || col >= width) return;
    float sum = 0;
    for (int k = 0; k < width; k++) sum += m[row * width + k] * n[k * width + col];
    p[row * width + col] = sum;
}

KERNEL(serial) {
    for (int row = 0; row < width; row++)
        for (int col = 0; col < width; col++) {
            float sum = 0;
            for (int k = 0; k < width; k++) sum += m[row * width + k] * n[k * width + col];
            p[row * width + col] = sum;
        }
}

__device__ float at(const float* matrix, int width, int row, int col) {
    return row < width && col < width ? matrix[row * width + col] : 0;
}

KERNEL(tiled) {
    __shared__ float ms[16][16], ns[16][17];
    int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 16 + y, col = blockIdx.x * 16 + x;
    float sum = 0;
    for (int start = 0; start < width; start += 16) {
        ms[y][x] = at(m, width, row, start + x);
        ns[y][x] = at(n, width, start + y, col);
        __syncthreads();
        for (int k = 0; k < 16; k++) sum += ms[y][k] * ns[k][x];
        __syncthreads();
    }
    if (row < width && col < width) p[row * width + col] = sum;
}

// One barrier a tile is enough, since the next tile goes into the other buffer.
KERNEL(double_buffered) {
    __shared__ float ms[2][16][16], ns[2][16][16];
    int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 16 + y, col = blockIdx.x * 16 + x;
    float sum = 0;
    ms[0][y][x] = at(m, width, row, x);
    ns[0][y][x] = at(n, width, y, col);
    for (int start = 0, now = 0; start < width; start += 16, now ^= 1) {
        __syncthreads();
        ms[!now][y][x] = at(m, width, row, start + 16 + x);
        ns[!now][y][x] = at(n, width, start + 16 + y, col);
        for (int k = 0; k < 16; k++) sum += ms[now][y][k] * ns[now][k][x];
    }
    if (row < width && col < width) p[row * width + col] = sum;
}

// A block of 4 x 4 threads, each with 4 x 4 sums in registers.
KERNEL(register_tiled) {
    __shared__ float ms[16][16], ns[16][16];
    int x = 4 * threadIdx.x, y = 4 * threadIdx.y, top = blockIdx.y * 16, left = blockIdx.x * 16;
    float sums[4][4] = {};
    for (int start = 0; start < width; start += 16) {
        for (int cell = y + threadIdx.x; cell < 256; cell += 16) {
            ms[cell / 16][cell % 16] = at(m, width, top + cell / 16, start + cell % 16);
            ns[cell / 16][cell % 16] = at(n, width, start + cell / 16, left + cell % 16);
        }
        __syncthreads();
        for (int k = 0; k < 16; k++)
            for (int i = 0; i < 4; i++)
                for (int j = 0; j < 4; j++) sums[i][j] += ms[y + i][k] * ns[k][x + j];
        __syncthreads();
    }
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++)
            if (top + y + i < width && left + x + j < width) p[(top + y + i) * width + left + x + j] = sums[i][j];
}

// A block of 4 x 16 threads. The width must be a multiple of 16.
KERNEL(vectorised) {
    __shared__ float4 ms[16][4], ns[16][4];
    int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 16 + y, col = blockIdx.x * 16 + 4 * x;
    float4 sum = make_float4(0, 0, 0, 0);
    for (int start = 0; start < width; start += 16) {
        ms[y][x] = *(const float4*)&m[row * width + start + 4 * x];
        ns[y][x] = *(const float4*)&n[(start + y) * width + col];
        __syncthreads();
        for (int k = 0; k < 16; k++) {
            float a = ((float*)ms[y])[k];
            float4 b = ns[k][x];
            sum = make_float4(sum.x + a * b.x, sum.y + a * b.y, sum.z + a * b.z, sum.w + a * b.w);
        }
        __syncthreads();
    }
    *(float4*)&p[row * width + col] = sum;
}
