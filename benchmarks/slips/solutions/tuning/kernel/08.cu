// index: row col k
// size: rows inner cols
// array: M N
using index_t = int;

__global__ void matmul(const float* M, const float* N, float* P, int rows, int inner, int cols)
{
    const index_t row = blockIdx.y * blockDim.y + threadIdx.y;
    const index_t col = blockIdx.x * blockDim.x + threadIdx.x;
    auto term = [&](index_t k) {
        return M[row * inner + k] * N[k * cols + col];
    };
    if (row < rows && col < cols) {
        float result = 0.0f;
        for (index_t k = 0; k < inner; ++k)
            result += term(k);
        P[row * cols + col] = result;
    }
}
