// index: Row Col q k
// size: numARows numAColumns numBRows numBColumns numCRows numCColumns TILE_WIDTH
// array: A B ds_A ds_B deviceA deviceB deviceC hostA hostB
#define TILE_WIDTH 16

__global__ void matrixMultiply(float* A, float* B, float* C, int numARows, int numAColumns,
                               int numBRows, int numBColumns, int numCRows, int numCColumns)
{
  //@@ Insert code to implement matrix multiplication here
  __shared__ float ds_A[TILE_WIDTH][TILE_WIDTH];
  __shared__ float ds_B[TILE_WIDTH][TILE_WIDTH];
  int Row = blockIdx.y * TILE_WIDTH + threadIdx.y;
  int Col = blockIdx.x * TILE_WIDTH + threadIdx.x;
  float Cvalue = 0.0;
  for (int q = 0; q < (numAColumns - 1) / TILE_WIDTH + 1; q++) {
    if (Row < numARows && q * TILE_WIDTH + threadIdx.x < numAColumns)
      ds_A[threadIdx.y][threadIdx.x] = A[Row * numAColumns + q * TILE_WIDTH + threadIdx.x];
    else
      ds_A[threadIdx.y][threadIdx.x] = 0.0;
    if (Col < numBColumns && q * TILE_WIDTH + threadIdx.y < numBRows)
      ds_B[threadIdx.y][threadIdx.x] = B[(q * TILE_WIDTH + threadIdx.y) * numBColumns + Col];
    else
      ds_B[threadIdx.y][threadIdx.x] = 0.0;
    __syncthreads();
    if (Row < numCRows && Col < numCColumns) {
      for (int k = 0; k < TILE_WIDTH; k++)
        Cvalue += ds_A[threadIdx.y][k] * ds_B[k][threadIdx.x];
    }
    __syncthreads();
  }
  if (Row < numCRows && Col < numCColumns)
    C[Row * numCColumns + Col] = Cvalue;
}
// Host code
  float *deviceA, *deviceB, *deviceC;
  int sizeA = numARows * numAColumns * sizeof(float);
  int sizeB = numBRows * numBColumns * sizeof(float);
  int sizeC = numCRows * numCColumns * sizeof(float);
  wbTime_start(GPU, "Allocating GPU memory.");
  cudaMalloc((void **)&deviceA, sizeA);
  cudaMalloc((void **)&deviceB, sizeB);
  cudaMalloc((void **)&deviceC, sizeC);
  wbTime_stop(GPU, "Allocating GPU memory.");
  cudaMemcpy(deviceA, hostA, sizeA, cudaMemcpyHostToDevice);
  cudaMemcpy(deviceB, hostB, sizeB, cudaMemcpyHostToDevice);
  dim3 DimGrid(ceil((1.0 * numCColumns) / TILE_WIDTH), ceil((1.0 * numCRows) / TILE_WIDTH), 1);
  dim3 DimBlock(TILE_WIDTH, TILE_WIDTH, 1);
  matrixMultiply<<<DimGrid, DimBlock>>>(deviceA, deviceB, deviceC, numARows, numAColumns,
                                        numBRows, numBColumns, numCRows, numCColumns);
  cudaDeviceSynchronize();
  cudaMemcpy(hostC, deviceC, sizeC, cudaMemcpyDeviceToHost);
  cudaFree(deviceA);
  cudaFree(deviceB);
  cudaFree(deviceC);
