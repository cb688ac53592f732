// index: tx ty bx by Row Col m k
// size: M.width M.height N.width N.height P.width P.height TILE_WIDTH
// array: Mds Nds M.elements N.elements Md Nd Pd
#define TILE_WIDTH 16

__global__ void MatrixMulKernel(Matrix M, Matrix N, Matrix P)
{
    __shared__ float Mds[TILE_WIDTH][TILE_WIDTH];
    __shared__ float Nds[TILE_WIDTH][TILE_WIDTH];
    int bx = blockIdx.x, by = blockIdx.y;
    int tx = threadIdx.x, ty = threadIdx.y;
    int Row = by * TILE_WIDTH + ty;
    int Col = bx * TILE_WIDTH + tx;
    float Pvalue = 0;
    for (int m = 0; m < (M.width - 1) / TILE_WIDTH + 1; ++m) {
        if (Row < M.height && m * TILE_WIDTH + tx < M.width)
            Mds[ty][tx] = M.elements[Row * M.width + m * TILE_WIDTH + tx];
        else
            Mds[ty][tx] = 0;
        if (m * TILE_WIDTH + ty < N.height && Col < N.width)
            Nds[ty][tx] = N.elements[(m * TILE_WIDTH + ty) * N.width + Col];
        else
            Nds[ty][tx] = 0;
        __syncthreads();
        for (int k = 0; k < TILE_WIDTH; ++k)
            Pvalue += Mds[ty][k] * Nds[k][tx];
        __syncthreads();
    }
    if (Row < P.height && Col < P.width)
        P.elements[Row * P.width + Col] = Pvalue;
}
// Host code
    Matrix Md = AllocateDeviceMatrix(M);
    CopyToDeviceMatrix(Md, M);
    Matrix Nd = AllocateDeviceMatrix(N);
    CopyToDeviceMatrix(Nd, N);
    Matrix Pd = AllocateDeviceMatrix(P);
    dim3 dimBlock(TILE_WIDTH, TILE_WIDTH);
    dim3 dimGrid((P.width - 1) / TILE_WIDTH + 1, (P.height - 1) / TILE_WIDTH + 1);
    MatrixMulKernel<<<dimGrid, dimBlock>>>(Md, Nd, Pd);
    CopyFromDeviceMatrix(P, Pd);
    FreeDeviceMatrix(&Md);
    FreeDeviceMatrix(&Nd);
    FreeDeviceMatrix(&Pd);
