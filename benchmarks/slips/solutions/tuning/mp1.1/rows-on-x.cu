// index: line column n
// size: WM WN WP HP M.pitch N.pitch P.pitch
// array: M.elements N.elements P.elements deviceM deviceN deviceP
__global__ void MatrixMulKernel(Matrix M, Matrix N, Matrix P)
{
    unsigned line = threadIdx.x;
    unsigned column = threadIdx.y;
    if (line < HP && column < WP) {
        float entry = 0.0;
        for (unsigned n = 0; n < WM; n++)
            entry += M.elements[M.pitch * line + n] * N.elements[N.pitch * n + column];
        P.elements[P.pitch * line + column] = entry;
    }
}
// Host code
    Matrix deviceM = AllocateDeviceMatrix(M);
    Matrix deviceN = AllocateDeviceMatrix(N);
    Matrix deviceP = AllocateDeviceMatrix(P);
    CopyToDeviceMatrix(deviceM, M);
    CopyToDeviceMatrix(deviceN, N);
    MatrixMulKernel<<<1, dim3(HP, WP)>>>(deviceM, deviceN, deviceP);
    cudaThreadSynchronize();
    CopyFromDeviceMatrix(P, deviceP);
    cudaFree(deviceM.elements);
    cudaFree(deviceN.elements);
    cudaFree(deviceP.elements);
