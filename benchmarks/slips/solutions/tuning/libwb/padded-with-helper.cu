// index: r c step p
// size: m n k SIZE numARows numAColumns numBColumns numCRows numCColumns bytesA bytesB bytesC
// array: A B left right gpuA gpuB gpuC hostA hostB
constexpr int SIZE = 16;

static int blocksFor(int length)
{
    return (length + SIZE - 1) / SIZE;
}

__global__ void matrixMultiply(const float* __restrict__ A, const float* __restrict__ B, float* C, int m, int k, int n)
{
    __shared__ float left[SIZE][SIZE + 1];
    __shared__ float right[SIZE][SIZE + 1];
    const int r = blockIdx.y * blockDim.y + threadIdx.y;
    const int c = blockIdx.x * blockDim.x + threadIdx.x;
    float out = 0.0f;
    for (int step = 0; step < k; step += SIZE) {
        if (r < m && step + threadIdx.x < k) {
            left[threadIdx.y][threadIdx.x] = A[r * k + step + threadIdx.x];
        } else {
            left[threadIdx.y][threadIdx.x] = 0.0f;
        }
        if (c < n && step + threadIdx.y < k) {
            right[threadIdx.y][threadIdx.x] = B[(step + threadIdx.y) * n + c];
        } else {
            right[threadIdx.y][threadIdx.x] = 0.0f;
        }
        __syncthreads();
        for (int p = 0; p < SIZE; p++) {
            out += left[threadIdx.y][p] * right[p][threadIdx.x];
        }
        __syncthreads();
    }
    if (r < m && c < n) {
        C[r * n + c] = out;
    }
}
// Host code
    const size_t bytesA = sizeof(float) * numARows * numAColumns;
    const size_t bytesB = sizeof(float) * numAColumns * numBColumns;
    const size_t bytesC = sizeof(float) * numCRows * numCColumns;
    float *gpuA = NULL, *gpuB = NULL, *gpuC = NULL;
    cudaMalloc(&gpuA, bytesA);
    cudaMalloc(&gpuB, bytesB);
    cudaMalloc(&gpuC, bytesC);
    cudaMemcpy(gpuA, hostA, bytesA, cudaMemcpyHostToDevice);
    cudaMemcpy(gpuB, hostB, bytesB, cudaMemcpyHostToDevice);
    dim3 grid(blocksFor(numCColumns), blocksFor(numCRows));
    dim3 block(SIZE, SIZE);
    matrixMultiply<<<grid, block>>>(gpuA, gpuB, gpuC, numARows, numAColumns, numBColumns);
    cudaMemcpy(hostC, gpuC, bytesC, cudaMemcpyDeviceToHost);
    cudaFree(gpuA);
    cudaFree(gpuB);
    cudaFree(gpuC);
