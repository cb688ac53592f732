// index: x y Row Col t i
// size: numARows numAColumns numBRows numBColumns numCRows numCColumns TW
// array: A B ds_A ds_B deviceA deviceB deviceC hostA hostB
#define TW 16

__global__ void matrixMultiply(float* A, float* B, float* C, int numARows, int numAColumns,
                               int numBRows, int numBColumns, int numCRows, int numCColumns)
{
    __shared__ float ds_A[TW][TW];
    __shared__ float ds_B[TW][TW];
    int x = threadIdx.x, y = threadIdx.y;
    int Row = blockIdx.y * TW + y;
    int Col = blockIdx.x * TW + x;
    float Cvalue = 0;
    for (int t = 0; t < (numAColumns - 1) / TW + 1; ++t) {
        if (Row < numARows && t * TW + x < numAColumns)
            ds_A[y][x] = A[Row * numAColumns + t * TW + x];
        if (t * TW + y < numBRows && Col < numBColumns)
            ds_B[y][x] = B[(t * TW + y) * numBColumns + Col];
        __syncthreads();
        if (Row < numCRows && Col < numCColumns) {
            for (int i = 0; i < TW && t * TW + i < numAColumns; ++i)
                Cvalue += ds_A[y][i] * ds_B[i][x];
        }
        __syncthreads();
    }
    if (Row < numCRows && Col < numCColumns)
        C[Row * numCColumns + Col] = Cvalue;
}
// Host code
    float* deviceA;
    float* deviceB;
    float* deviceC;
    cudaMalloc((void**)&deviceA, numARows * numAColumns * sizeof(float));
    cudaMalloc((void**)&deviceB, numBRows * numBColumns * sizeof(float));
    cudaMalloc((void**)&deviceC, numCRows * numCColumns * sizeof(float));
    cudaMemcpy(deviceA, hostA, numARows * numAColumns * sizeof(float), cudaMemcpyHostToDevice);
    cudaMemcpy(deviceB, hostB, numBRows * numBColumns * sizeof(float), cudaMemcpyHostToDevice);
    dim3 dimGrid((numCColumns - 1) / TW + 1, (numCRows - 1) / TW + 1, 1);
    dim3 dimBlock(TW, TW, 1);
    matrixMultiply<<<dimGrid, dimBlock>>>(deviceA, deviceB, deviceC, numARows, numAColumns, numBRows, numBColumns, numCRows, numCColumns);
    cudaDeviceSynchronize();
    cudaMemcpy(hostC, deviceC, numCRows * numCColumns * sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(deviceA);
    cudaFree(deviceB);
    cudaFree(deviceC);
