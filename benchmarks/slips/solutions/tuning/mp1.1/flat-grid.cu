// index: cell r c e
// size: P.width P.height WM M.pitch N.pitch THREADS WP HP blocks
// array: M.elements N.elements P.elements dM dN dP
#define THREADS 64

__global__ void MatrixMulKernel(Matrix M, Matrix N, Matrix P)
{
    unsigned int cell = blockIdx.x * blockDim.x + threadIdx.x;
    if (cell >= P.width * P.height) return;
    unsigned int r = cell / P.width;
    unsigned int c = cell % P.width;
    float dot = 0.0f;
    for (unsigned int e = 0; e < WM; e++) {
        dot = dot + M.elements[e + r * M.pitch] * N.elements[c + e * N.pitch];
    }
    P.elements[cell] = dot;
}
// Host code
    Matrix dM = AllocateDeviceMatrix(M), dN = AllocateDeviceMatrix(N), dP = AllocateDeviceMatrix(P);
    CopyToDeviceMatrix(dM, M);
    CopyToDeviceMatrix(dN, N);
    int blocks = (WP * HP + THREADS - 1) / THREADS;
    MatrixMulKernel<<<blocks, THREADS>>>(dM, dN, dP);
    cudaDeviceSynchronize();
    CopyFromDeviceMatrix(P, dP);
    cudaFree(dM.elements);
    cudaFree(dN.elements);
    cudaFree(dP.elements);
