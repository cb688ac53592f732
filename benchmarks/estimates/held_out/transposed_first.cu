// Two kernels: one transposes N, and the other takes dot products of rows, four floats at a time.
__global__ void transpose(const float* n, float* flipped, int inner, int cols)
{
    int k = blockIdx.y * 16 + threadIdx.y, col = blockIdx.x * 16 + threadIdx.x;
    flipped[col * inner + k] = n[k * cols + col];
}

__global__ void dot_rows(const float4* m, const float4* flipped, float* p, int quads, int cols)
{
    int row = blockIdx.y * 16 + threadIdx.y, col = blockIdx.x * 16 + threadIdx.x;
    float sum = 0;
    for (int k = 0; k < quads; k++) {
        float4 a = m[row * quads + k], b = flipped[col * quads + k];
        sum += a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
    }
    p[row * cols + col] = sum;
}

void matmul(const float* m, const float* n, float* p, int rows, int inner, int cols)
{
    static float* flipped;
    if (!flipped) cudaMalloc(&flipped, sizeof(float) * inner * cols);
    transpose<<<dim3(cols / 16, inner / 16), dim3(16, 16)>>>(n, flipped, inner, cols);
    dot_rows<<<dim3(cols / 16, rows / 16), dim3(16, 16)>>>((const float4*)m, (const float4*)flipped, p, inner / 4, cols);
}
