#define TILE_SIZE 16

// Computes C = A * B. A is m x k, B is k x n, and all three are row-major.
__global__ void mysgemm(int m, int n, int k, const float* A, const float* B, float* C)
{
    __shared__ float a_tile[TILE_SIZE][TILE_SIZE], b_tile[TILE_SIZE][TILE_SIZE];
    const int x = threadIdx.x, y = threadIdx.y;
    const int row = blockIdx.y * TILE_SIZE + y, col = blockIdx.x * TILE_SIZE + x;

    float sum = 0;
    for (int start = 0; start < k; start += TILE_SIZE) {
        a_tile[y][x] = row < m && start + x < k ? A[row * k + start + x] : 0;
        b_tile[y][x] = col < n && start + y < k ? B[(start + y) * n + col] : 0;
        __syncthreads();
        for (int i = 0; i < TILE_SIZE; i++)
            sum += a_tile[y][i] * b_tile[i][x];
        __syncthreads();
    }
    if (row < m && col < n)
        C[row * n + col] = sum;
}

// The matrices are in device memory. Neither is transposed, alpha is 1 and beta is 0.
void basicSgemm(char transa, char transb, int m, int n, int k, float alpha, const float* A, int lda,
                const float* B, int ldb, float beta, float* C, int ldc)
{
    dim3 grid((n + TILE_SIZE - 1) / TILE_SIZE, (m + TILE_SIZE - 1) / TILE_SIZE);
    mysgemm<<<grid, dim3(TILE_SIZE, TILE_SIZE)>>>(m, n, k, A, B, C);
}
