// index: tx ty k
// size: M.width N.width P.width MATRIX_SIZE
// array: M.elements N.elements P.elements Melement Nelement Md Nd Pd
__global__ void MatrixMulKernel(Matrix M, Matrix N, Matrix P)
{
    int tx = threadIdx.x;
    int ty = threadIdx.y;
    float Pvalue = 0;
    for (int k = 0; k < M.width; ++k) {
        float Melement = M.elements[ty * M.width + k];
        float Nelement = N.elements[k * N.width + tx];
        Pvalue += Melement * Nelement;
    }
    P.elements[ty * P.width + tx] = Pvalue;
}
// Host code
    Matrix Md = AllocateDeviceMatrix(M);
    CopyToDeviceMatrix(Md, M);
    Matrix Nd = AllocateDeviceMatrix(N);
    CopyToDeviceMatrix(Nd, N);
    Matrix Pd = AllocateDeviceMatrix(P);
    dim3 dimBlock(MATRIX_SIZE, MATRIX_SIZE);
    dim3 dimGrid(1, 1);
    MatrixMulKernel<<<dimGrid, dimBlock>>>(Md, Nd, Pd);
    CopyFromDeviceMatrix(P, Pd);
    cudaFree(Md.elements);
    cudaFree(Nd.elements);
    cudaFree(Pd.elements);
