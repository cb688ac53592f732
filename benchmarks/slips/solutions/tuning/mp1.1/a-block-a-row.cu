// index: r c j
// size: width bytes MATRIX_SIZE M.width P.height P.width
// array: Md Nd Pd cached
__global__ void MatrixMulKernel(float* Md, float* Nd, float* Pd, int width)
{
    __shared__ float cached[MATRIX_SIZE];
    int r = blockIdx.x;
    int c = threadIdx.x;
    cached[c] = Md[r * width + c];
    __syncthreads();
    float value = 0;
    for (int j = 0; j < width; j++) {
        value += cached[j] * Nd[j * width + c];
    }
    Pd[r * width + c] = value;
}
// Host code
    const size_t bytes = sizeof(float) * MATRIX_SIZE * MATRIX_SIZE;
    float* Md;
    float* Nd;
    float* Pd;
    cudaMalloc(&Md, bytes);
    cudaMemcpy(Md, M.elements, bytes, cudaMemcpyHostToDevice);
    cudaMalloc(&Nd, bytes);
    cudaMemcpy(Nd, N.elements, bytes, cudaMemcpyHostToDevice);
    cudaMalloc(&Pd, bytes);
    MatrixMulKernel<<<P.height, P.width>>>(Md, Nd, Pd, M.width);
    cudaMemcpy(P.elements, Pd, bytes, cudaMemcpyDeviceToHost);
    cudaFree(Md);
    cudaFree(Nd);
    cudaFree(Pd);
