// index: threadIdx.x threadIdx.y row col t i mCol nRow
// size: M.width M.height N.width N.height P.width P.height TILE numTiles blocksX blocksY
// array: tileM tileN M.elements N.elements P.elements devM devN devP
#define TILE 16

__global__ void MatrixMulKernel(Matrix M, Matrix N, Matrix P)
{
    __shared__ float tileM[TILE][TILE];
    __shared__ float tileN[TILE][TILE];

    int row = blockIdx.y * TILE + threadIdx.y;
    int col = blockIdx.x * TILE + threadIdx.x;
    int numTiles = (M.width + TILE - 1) / TILE;
    float sum = 0.0f;

    for (int t = 0; t < numTiles; t++) {
        int mCol = t * TILE + threadIdx.x;
        int nRow = t * TILE + threadIdx.y;

        // pad with 0 when the tile hangs off the edge
        tileM[threadIdx.y][threadIdx.x] = (row < M.height && mCol < M.width) ? M.elements[row * M.width + mCol] : 0.0f;
        tileN[threadIdx.y][threadIdx.x] = (nRow < N.height && col < N.width) ? N.elements[nRow * N.width + col] : 0.0f;
        __syncthreads(); // wait for the loads

        for (int i = 0; i < TILE; i++) {
            sum += tileM[threadIdx.y][i] * tileN[i][threadIdx.x];
        }
        __syncthreads(); // wait before overwriting
    }

    if (row < P.height && col < P.width) {
        P.elements[row * P.width + col] = sum;
    }
}
// Host code
    Matrix devM = AllocateDeviceMatrix(M);
    Matrix devN = AllocateDeviceMatrix(N);
    Matrix devP = AllocateDeviceMatrix(P);
    CopyToDeviceMatrix(devM, M);
    CopyToDeviceMatrix(devN, N);

    // round up so the edges get a block too
    int blocksX = (P.width + TILE - 1) / TILE;
    int blocksY = (P.height + TILE - 1) / TILE;
    dim3 grid(blocksX, blocksY);
    dim3 block(TILE, TILE);

    MatrixMulKernel<<<grid, block>>>(devM, devN, devP);
    cudaDeviceSynchronize();

    CopyFromDeviceMatrix(P, devP);

    FreeDeviceMatrix(&devM);
    FreeDeviceMatrix(&devN);
    FreeDeviceMatrix(&devP);
