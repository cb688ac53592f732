// index: x y i
// size: rows inner cols
// array: M N
__global__ void matmul(const float* M, const float* N, float* P, int rows, int inner, int cols)
{
    int x = blockDim.x * blockIdx.x + threadIdx.x;
    int y = blockDim.y * blockIdx.y + threadIdx.y;
    if (x < cols && y < rows) {
        float sum = 0.0f;
        for (int i = 0; i < inner; ++i) {
            sum += M[y * inner + i] * N[i * cols + x];
        }
        P[y * cols + x] = sum;
    }
}
