// index: r c idx
// size: rows inner cols
// array: M N
__global__ void matmul(const float* M, const float* N, float* P, int rows, int inner, int cols)
{
    int r = threadIdx.y + blockDim.y * blockIdx.y;
    int c = threadIdx.x + blockDim.x * blockIdx.x;
    if (r >= rows) return;
    if (c >= cols) return;

    float tmp = 0;
    int idx = 0;
    while (idx < inner) {
        tmp += M[idx + r * inner] * N[c + idx * cols];
        idx++;
    }
    P[c + r * cols] = tmp;
}
