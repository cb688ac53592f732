// index: x y outRow outCol step n aCol bRow
// size: numARows numAColumns numBRows numBColumns numCRows numCColumns TW steps bytesA bytesB bytesC
// array: A B C cacheA cacheB dA dB dC hostA hostB hostC
const int TW = 8;

void checkError(cudaError_t code, const char* what)
{
    if (code != cudaSuccess) {
        printf("%s: %s\n", what, cudaGetErrorString(code));
        exit(1);
    }
}

__global__ void matrixMultiply(float* A, float* B, float* C, int numARows, int numAColumns,
                               int numBRows, int numBColumns, int numCRows, int numCColumns)
{
    __shared__ float cacheA[TW][TW], cacheB[TW][TW];

    int x = threadIdx.x, y = threadIdx.y;
    int outRow = y + TW * blockIdx.y;
    int outCol = x + TW * blockIdx.x;

    // Can't return early here, every thread has to help load.
    bool rowOk = outRow < numCRows;
    bool colOk = outCol < numCColumns;

    int steps = 1 + (numAColumns - 1) / TW;
    float acc = 0.f;

    for (int step = 0; step < steps; step++) {
        int aCol = x + TW * step;
        int bRow = y + TW * step;

        float a = 0.f;
        float b = 0.f;
        if (rowOk && aCol < numAColumns) a = A[aCol + numAColumns * outRow];
        if (colOk && bRow < numBRows) b = B[outCol + numBColumns * bRow];

        cacheA[y][x] = a;
        cacheB[y][x] = b;
        __syncthreads();

        #pragma unroll
        for (int n = 0; n < TW; n++) acc += cacheA[y][n] * cacheB[n][x];
        __syncthreads();
    }

    if (rowOk && colOk) C[outCol + numCColumns * outRow] = acc;
}
// Host code
    size_t bytesA = sizeof(float) * numARows * numAColumns;
    size_t bytesB = sizeof(float) * numBRows * numBColumns;
    size_t bytesC = sizeof(float) * numCRows * numCColumns;

    float *dA = NULL, *dB = NULL, *dC = NULL;
    checkError(cudaMalloc(&dA, bytesA), "malloc");
    checkError(cudaMalloc(&dB, bytesB), "malloc");
    checkError(cudaMalloc(&dC, bytesC), "malloc");

    checkError(cudaMemcpy(dA, hostA, bytesA, cudaMemcpyHostToDevice), "copy in");
    checkError(cudaMemcpy(dB, hostB, bytesB, cudaMemcpyHostToDevice), "copy in");

    dim3 tpb(TW, TW);
    dim3 bpg;
    bpg.x = 1 + (numCColumns - 1) / TW;
    bpg.y = 1 + (numCRows - 1) / TW;

    matrixMultiply<<<bpg, tpb>>>(dA, dB, dC,
                                 numARows, numAColumns,
                                 numBRows, numBColumns,
                                 numCRows, numCColumns);
    checkError(cudaGetLastError(), "launch");

    checkError(cudaMemcpy(hostC, dC, bytesC, cudaMemcpyDeviceToHost), "copy out");

    cudaFree(dA); cudaFree(dB); cudaFree(dC);
