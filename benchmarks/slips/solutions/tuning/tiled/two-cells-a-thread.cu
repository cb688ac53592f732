// index: x y r c s ak bk i
// size: m k n T steps M.height M.width N.height N.width P.height P.width
// array: A B C As Bs first second
#define T 16

__global__ void MatrixMulKernel(const float* A, const float* B, float* C, int m, int k, int n)
{
    __shared__ float As[T][T];
    __shared__ float Bs[T][2 * T];
    int x = threadIdx.x, y = threadIdx.y;
    int r = blockIdx.y * T + y;
    int c = blockIdx.x * 2 * T + x;
    float first = 0, second = 0;
    int steps = (k + T - 1) / T;
    for (int s = 0; s < steps; s++) {
        int ak = s * T + x;
        int bk = s * T + y;
        As[y][x] = (r < m && ak < k) ? A[r * k + ak] : 0.0f;
        Bs[y][x] = (bk < k && c < n) ? B[bk * n + c] : 0.0f;
        Bs[y][x + T] = (bk < k && c + T < n) ? B[bk * n + c + T] : 0.0f;
        __syncthreads();
        for (int i = 0; i < T; i++) {
            first += As[y][i] * Bs[i][x];
            second += As[y][i] * Bs[i][x + T];
        }
        __syncthreads();
    }
    if (r < m && c < n) C[r * n + c] = first;
    if (r < m && c + T < n) C[r * n + c + T] = second;
}
// Host code
    float *A, *B, *C;
    cudaMalloc(&A, M.height * M.width * sizeof(float));
    cudaMalloc(&B, N.height * N.width * sizeof(float));
    cudaMalloc(&C, P.height * P.width * sizeof(float));
    cudaMemcpy(A, M.elements, M.height * M.width * sizeof(float), cudaMemcpyHostToDevice);
    cudaMemcpy(B, N.elements, N.height * N.width * sizeof(float), cudaMemcpyHostToDevice);
    dim3 blocks((P.width + 2 * T - 1) / (2 * T), (P.height + T - 1) / T);
    MatrixMulKernel<<<blocks, dim3(T, T)>>>(A, B, C, M.height, M.width, N.width);
    cudaMemcpy(P.elements, C, P.height * P.width * sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(A);
    cudaFree(B);
    cudaFree(C);
