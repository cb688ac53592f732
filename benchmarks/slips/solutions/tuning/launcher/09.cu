// index: outRow outCol tile j x y
// size: rows inner cols TILE_DIM
// array: M N tileM tileN
const int TILE_DIM = 32;

__global__ void matmul_kernel(const float* M, const float* N, float* P, int rows, int inner, int cols)
{
    __shared__ float tileM[TILE_DIM][TILE_DIM];
    __shared__ float tileN[TILE_DIM][TILE_DIM];
    int x = threadIdx.x;
    int y = threadIdx.y;
    int outRow = blockIdx.y * TILE_DIM + y;
    int outCol = blockIdx.x * TILE_DIM + x;
    float sum = 0.0f;

    for (int tile = 0; tile * TILE_DIM < inner; tile++) {
        tileM[y][x] = 0.0f;
        tileN[y][x] = 0.0f;
        if (outRow < rows && tile * TILE_DIM + x < inner)
            tileM[y][x] = M[outRow * inner + tile * TILE_DIM + x];
        if (outCol < cols && tile * TILE_DIM + y < inner)
            tileN[y][x] = N[(tile * TILE_DIM + y) * cols + outCol];
        __syncthreads();  // wait until the tiles are loaded

        for (int j = 0; j < TILE_DIM; j++)
            sum += tileM[y][j] * tileN[j][x];
        __syncthreads();  // wait before they are overwritten
    }

    if (outRow < rows && outCol < cols)
        P[outRow * cols + outCol] = sum;
}
// Host code
    dim3 blockSize(TILE_DIM, TILE_DIM);
    dim3 gridSize;
    gridSize.x = (cols + TILE_DIM - 1) / TILE_DIM;
    gridSize.y = (rows + TILE_DIM - 1) / TILE_DIM;
    matmul_kernel<<<gridSize, blockSize>>>(M, N, P, rows, inner, cols);
