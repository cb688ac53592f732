// index: row col done cell
// size: rows inner cols
// array: M N left right
__global__ void matmul(const float* M, const float* N, float* P, int rows, int inner, int cols)
{
    const int row = blockIdx.y * 16 + threadIdx.y;
    const int col = blockIdx.x * 16 + threadIdx.x;
    if (row >= rows) return;
    if (col >= cols) return;
    const float* left = M + row * inner;
    const float* right = N + col;
    float sum = 0;
    int done = 0;
    while (done < inner) {
        sum = fmaf(*left, *right, sum);
        left += 1;
        right += cols;
        done++;
    }
    int cell = row * cols + col;
    P[cell] = sum;
}
