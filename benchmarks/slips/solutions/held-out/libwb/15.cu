// index: bx by tx ty Row Col ph k
// size: numARows numAColumns numBRows numBColumns numCRows numCColumns BLOCK_SIZE
// array: A B C ds_A ds_B deviceA deviceB deviceC hostA hostB hostC
#define BLOCK_SIZE 16

__global__ void matrixMultiply(float* A, float* B, float* C, int numARows, int numAColumns,
                               int numBRows, int numBColumns, int numCRows, int numCColumns) {
  __shared__ float ds_A[BLOCK_SIZE][BLOCK_SIZE];
  __shared__ float ds_B[BLOCK_SIZE][BLOCK_SIZE];

  int bx = blockIdx.x;  int by = blockIdx.y;
  int tx = threadIdx.x; int ty = threadIdx.y;

  // which element of C this thread owns
  int Row = by*BLOCK_SIZE + ty;
  int Col = bx*BLOCK_SIZE + tx;
  float Cvalue = 0;

  for (int ph = 0; ph < ceil(numAColumns/(float)BLOCK_SIZE); ++ph) {
    // load A tile
    if ((Row < numARows) && (ph*BLOCK_SIZE+tx < numAColumns)) {
      ds_A[ty][tx] = A[Row*numAColumns + (ph*BLOCK_SIZE+tx)];
    }
    else {
      ds_A[ty][tx] = 0;
    }
    // load B tile
    if ((ph*BLOCK_SIZE+ty < numBRows) && (Col < numBColumns)) {
      ds_B[ty][tx] = B[(ph*BLOCK_SIZE+ty)*numBColumns + Col];
    }
    else {
      ds_B[ty][tx] = 0;
    }
    __syncthreads();

    if ((Row < numCRows) && (Col < numCColumns)) {
      for (int k = 0; k < BLOCK_SIZE; ++k) {
        Cvalue += ds_A[ty][k] * ds_B[k][tx];
      }
    }
    __syncthreads();
  }

  if ((Row < numCRows) && (Col < numCColumns)) {
    C[Row*numCColumns + Col] = Cvalue;
  }
}
// Host code
  float *deviceA;
  float *deviceB;
  float *deviceC;

  wbLog(TRACE, "C is ", numCRows, " x ", numCColumns);

  cudaMalloc((void **)&deviceA, numARows*numAColumns*sizeof(float));
  cudaMalloc((void **)&deviceB, numBRows*numBColumns*sizeof(float));
  cudaMalloc((void **)&deviceC, numCRows*numCColumns*sizeof(float));

  cudaMemcpy(deviceA, hostA, numARows*numAColumns*sizeof(float), cudaMemcpyHostToDevice);
  cudaMemcpy(deviceB, hostB, numBRows*numBColumns*sizeof(float), cudaMemcpyHostToDevice);

  // x is columns, y is rows!!
  dim3 dimGrid(ceil(numCColumns/(float)BLOCK_SIZE), ceil(numCRows/(float)BLOCK_SIZE), 1);
  dim3 dimBlock(BLOCK_SIZE, BLOCK_SIZE, 1);

  wbTime_start(Compute, "Running the kernel");
  matrixMultiply<<<dimGrid, dimBlock>>>(deviceA, deviceB, deviceC, numARows, numAColumns, numBRows, numBColumns, numCRows, numCColumns);
  cudaDeviceSynchronize();
  wbTime_stop(Compute, "Running the kernel");

  cudaMemcpy(hostC, deviceC, numCRows*numCColumns*sizeof(float), cudaMemcpyDeviceToHost);

  cudaFree(deviceA);
  cudaFree(deviceB);
  cudaFree(deviceC);
