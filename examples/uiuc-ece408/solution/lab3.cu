#include <wb.h>

#define TILE 16

// Computes C = A * B.
__global__ void matrixMultiply(float* A, float* B, float* C, int numARows, int numAColumns,
                               int numBRows, int numBColumns, int numCRows, int numCColumns)
{
    __shared__ float As[TILE][TILE], Bs[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * TILE + y, col = blockIdx.x * TILE + x;
    float sum = 0;
    for (int start = 0; start < numAColumns; start += TILE) {
        As[y][x] = row < numARows && start + x < numAColumns ? A[row * numAColumns + start + x] : 0;
        Bs[y][x] = col < numBColumns && start + y < numBRows ? B[(start + y) * numBColumns + col] : 0;
        __syncthreads();
        for (int k = 0; k < TILE; k++) sum += As[y][k] * Bs[k][x];
        __syncthreads();
    }
    if (row < numCRows && col < numCColumns) C[row * numCColumns + col] = sum;
}

int main(int argc, char** argv)
{
    wbArg_t args = wbArg_read(argc, argv);
    int numARows, numAColumns, numBRows, numBColumns;
    float* hostA = (float*)wbImport(wbArg_getInputFile(args, 0), &numARows, &numAColumns);
    float* hostB = (float*)wbImport(wbArg_getInputFile(args, 1), &numBRows, &numBColumns);
    int numCRows = numARows, numCColumns = numBColumns;
    float* hostC = (float*)calloc(numCRows * numCColumns, sizeof(float));

    size_t bytesA = sizeof(float) * numARows * numAColumns;
    size_t bytesB = sizeof(float) * numBRows * numBColumns;
    size_t bytesC = sizeof(float) * numCRows * numCColumns;
    float *deviceA, *deviceB, *deviceC;
    cudaMalloc(&deviceA, bytesA);
    cudaMalloc(&deviceB, bytesB);
    cudaMalloc(&deviceC, bytesC);
    cudaMemcpy(deviceA, hostA, bytesA, cudaMemcpyHostToDevice);
    cudaMemcpy(deviceB, hostB, bytesB, cudaMemcpyHostToDevice);
    dim3 grid((numCColumns + TILE - 1) / TILE, (numCRows + TILE - 1) / TILE);
    matrixMultiply<<<grid, dim3(TILE, TILE)>>>(deviceA, deviceB, deviceC, numARows, numAColumns,
                                               numBRows, numBColumns, numCRows, numCColumns);
    cudaMemcpy(hostC, deviceC, bytesC, cudaMemcpyDeviceToHost);
    cudaFree(deviceA);
    cudaFree(deviceB);
    cudaFree(deviceC);

    wbSolution(args, hostC, numCRows, numCColumns);
    free(hostA);
    free(hostB);
    free(hostC);
    return 0;
}
