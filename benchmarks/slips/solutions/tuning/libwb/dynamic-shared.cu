// index: u v x y offset i
// size: height depth width side numARows numAColumns numBColumns numCRows numCColumns across down
// array: A B tileA tileB dA dB dC hostA hostB
__global__ void matrixMultiply(float* A, float* B, float* C, int height, int depth, int width)
{
    extern __shared__ float staged[];
    const int side = blockDim.x;
    float* tileA = staged;
    float* tileB = staged + side * side;
    const int u = threadIdx.x, v = threadIdx.y;
    const int y = blockIdx.y * side + v;
    const int x = blockIdx.x * side + u;
    float result = 0;
    for (int offset = 0; offset < depth; offset += side) {
        tileA[v * side + u] = 0;
        tileB[v * side + u] = 0;
        if (y < height && offset + u < depth) tileA[v * side + u] = A[y * depth + offset + u];
        if (x < width && offset + v < depth) tileB[v * side + u] = B[(offset + v) * width + x];
        __syncthreads();
        for (int i = 0; i < side; ++i) result += tileA[v * side + i] * tileB[i * side + u];
        __syncthreads();
    }
    if (y < height && x < width) C[y * width + x] = result;
}
// Host code
    const int side = 16;
    float *dA, *dB, *dC;
    cudaMalloc(&dA, sizeof(float) * numARows * numAColumns);
    cudaMalloc(&dB, sizeof(float) * numBRows * numBColumns);
    cudaMalloc(&dC, sizeof(float) * numCRows * numCColumns);
    cudaMemcpy(dA, hostA, sizeof(float) * numARows * numAColumns, cudaMemcpyHostToDevice);
    cudaMemcpy(dB, hostB, sizeof(float) * numBRows * numBColumns, cudaMemcpyHostToDevice);
    int across = (numCColumns + side - 1) / side;
    int down = (numCRows + side - 1) / side;
    size_t shared = 2 * side * side * sizeof(float);
    matrixMultiply<<<dim3(across, down), dim3(side, side), shared>>>(dA, dB, dC, numARows, numAColumns, numBColumns);
    cudaMemcpy(hostC, dC, sizeof(float) * numCRows * numCColumns, cudaMemcpyDeviceToHost);
    cudaFree(dA);
    cudaFree(dB);
    cudaFree(dC);
