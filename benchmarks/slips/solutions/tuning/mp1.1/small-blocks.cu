// index: i j k
// size: M.width N.width P.width P.height EDGE
// array: M.elements N.elements P.elements Mg Ng Pg
#define EDGE 8

__global__ void MatrixMulKernel(Matrix M, Matrix N, Matrix P)
{
    int i = blockIdx.y * blockDim.y + threadIdx.y;
    int j = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= P.height || j >= P.width)
        return;
    float s = 0.0f;
    for (int k = 0; k < M.width; ++k)
        s += M.elements[i * M.width + k] * N.elements[k * N.width + j];
    P.elements[i * P.width + j] = s;
}
// Host code
    Matrix Mg = AllocateDeviceMatrix(M);
    Matrix Ng = AllocateDeviceMatrix(N);
    Matrix Pg = AllocateDeviceMatrix(P);
    CopyToDeviceMatrix(Mg, M);
    CopyToDeviceMatrix(Ng, N);
    dim3 threads(EDGE, EDGE, 1);
    dim3 blocks((P.width + EDGE - 1) / EDGE, (P.height + EDGE - 1) / EDGE, 1);
    MatrixMulKernel<<<blocks, threads>>>(Mg, Ng, Pg);
    CopyFromDeviceMatrix(P, Pg);
    cudaFree(Mg.elements);
    cudaFree(Ng.elements);
    cudaFree(Pg.elements);
