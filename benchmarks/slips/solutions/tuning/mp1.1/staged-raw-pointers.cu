// index: i j k
// size: n MATRIX_SIZE size M.width P.height
// array: a b c left right
__global__ void MatrixMulKernel(const float* a, const float* b, float* c, int n)
{
    __shared__ float left[MATRIX_SIZE][MATRIX_SIZE];
    __shared__ float right[MATRIX_SIZE][MATRIX_SIZE];
    const int i = threadIdx.y;
    const int j = threadIdx.x;
    left[i][j] = a[i * n + j];
    right[i][j] = b[i * n + j];
    __syncthreads();
    float total = 0.0f;
    for (int k = 0; k < n; k++)
        total += left[i][k] * right[k][j];
    c[i * n + j] = total;
}
// Host code
    int size = M.width * M.height * sizeof(float);
    float *a, *b, *c;
    cudaMalloc((void**)&a, size);
    cudaMalloc((void**)&b, size);
    cudaMalloc((void**)&c, size);
    cudaMemcpy(a, M.elements, size, cudaMemcpyHostToDevice);
    cudaMemcpy(b, N.elements, size, cudaMemcpyHostToDevice);
    dim3 threads(P.width, P.height);
    MatrixMulKernel<<<1, threads>>>(a, b, c, M.width);
    cudaMemcpy(P.elements, c, size, cudaMemcpyDeviceToHost);
    cudaFree(a);
    cudaFree(b);
    cudaFree(c);
