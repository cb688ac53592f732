// index: localRow localCol globalRow globalCol phase mCol nRow e
// size: M.width M.height N.width N.height P.width P.height BLOCK numPhases
// array: tileM tileN M.elements N.elements Mdev Ndev Pdev
#define BLOCK 32

__global__ void MatrixMulKernel(Matrix M, Matrix N, Matrix P)
{
    __shared__ float tileM[BLOCK][BLOCK];
    __shared__ float tileN[BLOCK][BLOCK];
    const int localRow = threadIdx.y;
    const int localCol = threadIdx.x;
    const int globalRow = BLOCK * blockIdx.y + localRow;
    const int globalCol = BLOCK * blockIdx.x + localCol;
    const int numPhases = (M.width + BLOCK - 1) / BLOCK;
    float partial = 0.0f;
    for (int phase = 0; phase < numPhases; phase++) {
        const int mCol = phase * BLOCK + localCol;
        const int nRow = phase * BLOCK + localRow;
        float fromM = 0.0f;
        float fromN = 0.0f;
        if (globalRow < M.height && mCol < M.width) fromM = M.elements[globalRow * M.width + mCol];
        if (nRow < N.height && globalCol < N.width) fromN = N.elements[nRow * N.width + globalCol];
        tileM[localRow][localCol] = fromM;
        tileN[localRow][localCol] = fromN;
        __syncthreads();
        for (int e = 0; e < BLOCK; e++) {
            partial += tileM[localRow][e] * tileN[e][localCol];
        }
        __syncthreads();
    }
    if (globalRow < P.height && globalCol < P.width) {
        P.elements[globalRow * P.width + globalCol] = partial;
    }
}
// Host code
    Matrix Mdev = AllocateDeviceMatrix(M);
    Matrix Ndev = AllocateDeviceMatrix(N);
    Matrix Pdev = AllocateDeviceMatrix(P);
    CopyToDeviceMatrix(Mdev, M);
    CopyToDeviceMatrix(Ndev, N);
    int gridWidth = (int)ceil((float)P.width / BLOCK);
    int gridHeight = (int)ceil((float)P.height / BLOCK);
    dim3 gridSize(gridWidth, gridHeight);
    dim3 blockSize(BLOCK, BLOCK);
    MatrixMulKernel<<<gridSize, blockSize>>>(Mdev, Ndev, Pdev);
    CopyFromDeviceMatrix(P, Pdev);
    FreeDeviceMatrix(&Mdev);
    FreeDeviceMatrix(&Ndev);
    FreeDeviceMatrix(&Pdev);
