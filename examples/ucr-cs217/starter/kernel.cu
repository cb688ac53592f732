#define TILE_SIZE 16

// Computes C = A * B. A is m x k, B is k x n, and all three are row-major.
__global__ void mysgemm(int m, int n, int k, const float* A, const float* B, float* C)
{
    // Your kernel goes here.
}

// The matrices are in device memory. Neither is transposed, alpha is 1 and beta is 0.
void basicSgemm(char transa, char transb, int m, int n, int k, float alpha, const float* A, int lda,
                const float* B, int ldb, float beta, float* C, int ldc)
{
    // Your launch goes here.
}
