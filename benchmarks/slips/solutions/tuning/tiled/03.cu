// index: tx ty row col ph k mCol nRow
// size: M.width M.height N.width N.height P.width P.height BLOCK_SIZE numPhases
// array: subM subN M.elements N.elements Mdev Ndev Pdev
#define BLOCK_SIZE 16

__global__ void MatrixMulKernel(Matrix M, Matrix N, Matrix P)
{
    __shared__ float subM[BLOCK_SIZE][BLOCK_SIZE];
    __shared__ float subN[BLOCK_SIZE][BLOCK_SIZE];

    int tx = threadIdx.x;
    int ty = threadIdx.y;
    int row = blockIdx.y * blockDim.y + ty;
    int col = blockIdx.x * blockDim.x + tx;
    int numPhases = (M.width + BLOCK_SIZE - 1) / BLOCK_SIZE;

    float value = 0.0f;
    for (int ph = 0; ph < numPhases; ph++) {
        // load one tile of each input
        int mCol = ph * BLOCK_SIZE + tx;
        int nRow = ph * BLOCK_SIZE + ty;
        if ((row < M.height) && (mCol < M.width)) {
            subM[ty][tx] = M.elements[row * M.width + mCol];
        } else {
            subM[ty][tx] = 0.0f;
        }
        if ((nRow < N.height) && (col < N.width)) {
            subN[ty][tx] = N.elements[nRow * N.width + col];
        } else {
            subN[ty][tx] = 0.0f;
        }
        __syncthreads();

#pragma unroll
        for (int k = 0; k < BLOCK_SIZE; k++) {
            value += subM[ty][k] * subN[k][tx];
        }
        __syncthreads();
    }

    if ((row < P.height) && (col < P.width)) {
        P.elements[row * P.width + col] = value;
    }
}
// Host code
    Matrix Mdev = AllocateDeviceMatrix(M);
    Matrix Ndev = AllocateDeviceMatrix(N);
    Matrix Pdev = AllocateDeviceMatrix(P);
    CopyToDeviceMatrix(Mdev, M);
    CopyToDeviceMatrix(Ndev, N);

    int gridX = ceil((float)P.width / BLOCK_SIZE);
    int gridY = ceil((float)P.height / BLOCK_SIZE);
    dim3 grid(gridX, gridY);
    dim3 block(BLOCK_SIZE, BLOCK_SIZE);
    MatrixMulKernel<<<grid, block>>>(Mdev, Ndev, Pdev);

    CopyFromDeviceMatrix(P, Pdev);
    FreeDeviceMatrix(&Mdev);
    FreeDeviceMatrix(&Ndev);
    FreeDeviceMatrix(&Pdev);
