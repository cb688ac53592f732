// Each block takes a slice of the inner side, and adds its share to P with an atomic.
__global__ void split_inner(const float* m, const float* n, float* p, int inner, int cols)
{
    int row = blockIdx.y * 8 + threadIdx.y, col = blockIdx.x * 32 + threadIdx.x;
    float sum = 0;
    for (int k = blockIdx.z * SLICE; k < (blockIdx.z + 1) * SLICE; k++) sum += m[row * inner + k] * n[k * cols + col];
    atomicAdd(&p[row * cols + col], sum);
}

void matmul(const float* m, const float* n, float* p, int rows, int inner, int cols)
{
    cudaMemsetAsync(p, 0, sizeof(float) * rows * cols);
    split_inner<<<dim3(cols / 32, rows / 8, inner / SLICE), dim3(32, 8)>>>(m, n, p, inner, cols);
}
