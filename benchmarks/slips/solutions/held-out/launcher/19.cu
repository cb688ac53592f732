// index: row col idx
// size: rows inner cols THREADS
// array: M N P
#define THREADS 32

__global__ void matmul_kernel(const float* M, const float* N, float* P, int rows, int inner, int cols)
{
    int col = threadIdx.x + blockDim.x * blockIdx.x;
    int row = threadIdx.y + blockDim.y * blockIdx.y;

    if (col < cols && row < rows)
    {
        float p_val = 0.0f;
        for (int idx = 0; idx < inner; ++idx)
        {
            p_val += M[row * inner + idx] * N[idx * cols + col];
        }
        P[row * cols + col] = p_val;
    }
}
// Host code
    // 32 * 32 = 1024, the most a block can have
    dim3 threadsPerBlock(THREADS, THREADS);
    dim3 numBlocks((cols + threadsPerBlock.x - 1) / threadsPerBlock.x,
                   (rows + threadsPerBlock.y - 1) / threadsPerBlock.y);

    matmul_kernel<<<numBlocks, threadsPerBlock>>>(M, N, P, rows, inner, cols);

    cudaError_t err = cudaDeviceSynchronize();
    if (err != cudaSuccess)
    {
        return;
    }
