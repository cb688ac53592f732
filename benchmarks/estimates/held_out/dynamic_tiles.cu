// The tile's side is known only at the launch, so no loop is fully unrolled.
__global__ void dynamic_tiles(const float* m, const float* n, float* p, int inner, int cols)
{
    extern __shared__ float tiles[];
    int side = blockDim.x, x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * side + y, col = blockIdx.x * side + x;
    float *a = tiles, *b = tiles + side * side, sum = 0;
    for (int start = 0; start < inner; start += side) {
        a[y * side + x] = m[row * inner + start + x];
        b[y * side + x] = n[(start + y) * cols + col];
        __syncthreads();
        for (int k = 0; k < side; k++) sum += a[y * side + k] * b[k * side + x];
        __syncthreads();
    }
    p[row * cols + col] = sum;
}

void matmul(const float* m, const float* n, float* p, int rows, int inner, int cols)
{
    dynamic_tiles<<<dim3(cols / TILE, rows / TILE), dim3(TILE, TILE), 8 * TILE * TILE>>>(m, n, p, inner, cols);
}
