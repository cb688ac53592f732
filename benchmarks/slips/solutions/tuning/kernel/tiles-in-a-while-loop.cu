// index: a b row col begin d
// size: rows inner cols L
// array: M N Ms Ns
#define L 16

__global__ void matmul(const float* M, const float* N, float* P, int rows, int inner, int cols)
{
    __shared__ float Ms[L][L], Ns[L][L];
    int a = threadIdx.y, b = threadIdx.x;
    int row = blockIdx.y * L + a;
    int col = blockIdx.x * L + b;
    float total = 0;
    int begin = 0;
    while (begin < inner) {
        Ms[a][b] = row < rows && begin + b < inner ? M[row * inner + begin + b] : 0;
        Ns[a][b] = begin + a < inner && col < cols ? N[(begin + a) * cols + col] : 0;
        __syncthreads();
        for (int d = 0; d < L; d++)
            total += Ms[a][d] * Ns[d][b];
        __syncthreads();
        begin += L;
    }
    if (row < rows && col < cols)
        P[row * cols + col] = total;
}
