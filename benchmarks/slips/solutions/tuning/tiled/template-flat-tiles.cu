// index: tx ty row col k0 kk
// size: hA wA wB W M.height M.width N.width P.width P.height
// array: A B sA sB Ad Bd Cd
template <int W>
__global__ void MatrixMulKernel(float* C, const float* A, const float* B, int hA, int wA, int wB)
{
    __shared__ float sA[W * W];
    __shared__ float sB[W * W];
    int tx = threadIdx.x;
    int ty = threadIdx.y;
    int col = tx + blockIdx.x * W;
    int row = ty + blockIdx.y * W;
    float Csub = 0;
    for (int k0 = 0; k0 < wA; k0 += W) {
        sA[ty * W + tx] = (k0 + tx < wA && row < hA) ? A[row * wA + (k0 + tx)] : 0.0f;
        sB[ty * W + tx] = (k0 + ty < wA && col < wB) ? B[(k0 + ty) * wB + col] : 0.0f;
        __syncthreads();
        for (int kk = 0; kk < W; ++kk) Csub += sA[ty * W + kk] * sB[kk * W + tx];
        __syncthreads();
    }
    if (col < wB && row < hA) C[row * wB + col] = Csub;
}
// Host code
    Matrix Ad = AllocateDeviceMatrix(M), Bd = AllocateDeviceMatrix(N), Cd = AllocateDeviceMatrix(P);
    CopyToDeviceMatrix(Ad, M);
    CopyToDeviceMatrix(Bd, N);
    dim3 threads(16, 16);
    dim3 grid((P.width + threads.x - 1) / threads.x, (P.height + threads.y - 1) / threads.y);
    MatrixMulKernel<16><<<grid, threads>>>(Cd.elements, Ad.elements, Bd.elements, M.height, M.width, N.width);
    CopyFromDeviceMatrix(P, Cd);
    cudaFree(Ad.elements);
    cudaFree(Bd.elements);
    cudaFree(Cd.elements);
