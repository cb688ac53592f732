// A warp shares one dot product, and adds its parts with shuffles.
__global__ void warp_a_cell(const float* m, const float* n, float* p, int inner, int cols)
{
    int row = blockIdx.y, col = blockIdx.x * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int k = threadIdx.x; k < inner; k += 32) sum += m[row * inner + k] * n[k * cols + col];
    for (int apart = 16; apart; apart /= 2) sum += __shfl_down_sync(~0u, sum, apart);
    if (threadIdx.x == 0) p[row * cols + col] = sum;
}

void matmul(const float* m, const float* n, float* p, int rows, int inner, int cols)
{
    warp_a_cell<<<dim3(cols / 8, rows), dim3(32, 8)>>>(m, n, p, inner, cols);
}
