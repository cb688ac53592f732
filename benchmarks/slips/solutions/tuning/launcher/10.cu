// index: id i j l
// size: rows inner cols THREADS
// array: M N
#include <cstddef>
#define THREADS 256

__global__ void matmul_kernel(const float* M, const float* N, float* P, int rows, int inner, int cols)
{
    int id = blockIdx.x * blockDim.x + threadIdx.x;
    if (id < rows * cols) {
        int i = id / cols;
        int j = id % cols;
        float s = 0;
        for (std::size_t l = 0; l < inner; l++) {
            s += M[i * inner + l] * N[l * cols + j];
        }
        P[id] = s;
    }
}
// Host code
    int cells = rows * cols;
    int blocks = (cells + THREADS - 1) / THREADS;
    matmul_kernel<<<blocks, THREADS>>>(M, N, P, rows, inner, cols);
