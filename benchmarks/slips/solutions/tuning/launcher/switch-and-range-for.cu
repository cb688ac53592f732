// index: row col k
// size: rows inner cols SIDE
// array: M N
#define SIDE 16
#define AT(matrix, r, c, stride) matrix[(r) * (stride) + (c)]

__global__ void matmul_kernel(const float* M, const float* N, float* P, int rows, int inner, int cols)
{
#if 0
    int row = threadIdx.y; {
#else
    int row = blockIdx.y * blockDim.y + threadIdx.y;
#endif
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows || col >= cols) return;
    float partial[2] = {0, 0};
    for (int k = 0; k < inner; k++) {
        switch (k % 2) {
        case 0:
            partial[0] += AT(M, row, k, inner) * AT(N, k, col, cols);
            break;
        default:
            partial[1] += M[row * inner + k] * N[k * cols + col];
        }
    }
    float total = 0;
    for (const float& each : partial)
        total += each;
    AT(P, row, col, cols) = total;
}
// Host code
    dim3 block(SIDE, SIDE);
    dim3 grid((cols + SIDE - 1) / SIDE, (rows + SIDE - 1) / SIDE);
    matmul_kernel<<<grid, block>>>(M, N, P, rows, inner, cols);
