// index: tx ty row col q k
// size: numARows numAColumns numBRows numBColumns numCRows numCColumns TILE_WIDTH sizeA sizeB sizeC
// array: A B subTileA subTileB deviceA deviceB deviceC hostA hostB
#define TILE_WIDTH 16
#define wbCheck(stmt) do { if ((stmt) != cudaSuccess) { wbLog(ERROR, "Failed: ", #stmt); return -1; } } while (0)

__global__ void matrixMultiply(float* A, float* B, float* C, int numARows, int numAColumns,
                               int numBRows, int numBColumns, int numCRows, int numCColumns)
{
    __shared__ float subTileA[TILE_WIDTH][TILE_WIDTH];
    __shared__ float subTileB[TILE_WIDTH][TILE_WIDTH];
    int tx = threadIdx.x;
    int ty = threadIdx.y;
    int row = blockIdx.y * blockDim.y + ty;
    int col = blockIdx.x * blockDim.x + tx;
    float value = 0.0;
    for (int q = 0; q < (numAColumns + TILE_WIDTH - 1) / TILE_WIDTH; q++) {
        if (row < numARows && (q * TILE_WIDTH + tx) < numAColumns) {
            subTileA[ty][tx] = A[row * numAColumns + q * TILE_WIDTH + tx];
        } else {
            subTileA[ty][tx] = 0.0;
        }
        if (col < numBColumns && (q * TILE_WIDTH + ty) < numBRows) {
            subTileB[ty][tx] = B[(q * TILE_WIDTH + ty) * numBColumns + col];
        } else {
            subTileB[ty][tx] = 0.0;
        }
        __syncthreads();
        for (int k = 0; k < TILE_WIDTH; k++) {
            value += subTileA[ty][k] * subTileB[k][tx];
        }
        __syncthreads();
    }
    if (row < numCRows && col < numCColumns) {
        C[row * numCColumns + col] = value;
    }
}
// Host code
    float *deviceA, *deviceB, *deviceC;
    int sizeA = numARows * numAColumns * sizeof(float);
    int sizeB = numBRows * numBColumns * sizeof(float);
    int sizeC = numCRows * numCColumns * sizeof(float);
    wbTime_start(GPU, "Allocating GPU memory.");
    wbCheck(cudaMalloc((void**)&deviceA, sizeA));
    wbCheck(cudaMalloc((void**)&deviceB, sizeB));
    wbCheck(cudaMalloc((void**)&deviceC, sizeC));
    wbTime_stop(GPU, "Allocating GPU memory.");
    wbCheck(cudaMemcpy(deviceA, hostA, sizeA, cudaMemcpyHostToDevice));
    wbCheck(cudaMemcpy(deviceB, hostB, sizeB, cudaMemcpyHostToDevice));
    dim3 DimGrid(ceil((1.0 * numCColumns) / TILE_WIDTH), ceil((1.0 * numCRows) / TILE_WIDTH), 1);
    dim3 DimBlock(TILE_WIDTH, TILE_WIDTH, 1);
    matrixMultiply<<<DimGrid, DimBlock>>>(deviceA, deviceB, deviceC, numARows, numAColumns,
                                          numBRows, numBColumns, numCRows, numCColumns);
    cudaDeviceSynchronize();
    wbCheck(cudaMemcpy(hostC, deviceC, sizeC, cudaMemcpyDeviceToHost));
    cudaFree(deviceA);
    cudaFree(deviceB);
    cudaFree(deviceC);
