// index: i j n
// size: M.width N.width P.width P.height MATRIX_SIZE
// array: M.elements N.elements a b d_M d_N d_P
__global__ void MatrixMulKernel(Matrix M, Matrix N, Matrix P)
{
    // one thread per output element
    unsigned int i = threadIdx.y + blockIdx.y * blockDim.y;
    unsigned int j = threadIdx.x + blockIdx.x * blockDim.x;

    if (i < P.height && j < P.width)
    {
        float dot = 0.0;
        for (unsigned int n = 0; n < M.width; n++)
        {
            float a = M.elements[i * M.width + n];
            float b = N.elements[n * N.width + j];
            dot = dot + a * b;
        }
        P.elements[i * P.width + j] = dot;
    }
}
// Host code
    Matrix d_M = AllocateDeviceMatrix(M);
    Matrix d_N = AllocateDeviceMatrix(N);
    Matrix d_P = AllocateDeviceMatrix(P);
    CopyToDeviceMatrix(d_M, M);
    CopyToDeviceMatrix(d_N, N);

    dim3 threadsPerBlock(16, 16, 1);
    dim3 numBlocks(ceil(P.width / 16.0), ceil(P.height / 16.0), 1);
    MatrixMulKernel<<<numBlocks, threadsPerBlock>>>(d_M, d_N, d_P);
    cudaDeviceSynchronize();

    CopyFromDeviceMatrix(P, d_P);
    cudaFree(d_M.elements);
    cudaFree(d_N.elements);
    cudaFree(d_P.elements);
