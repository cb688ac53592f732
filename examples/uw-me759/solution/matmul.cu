#include "matmul.cuh"

template <class T>
__global__ void matmul_kernel(const T* A, const T* B, T* C, unsigned int n)
{
    extern __shared__ double memory[];  // as doubles, so that it is aligned for each type
    const unsigned int side = blockDim.x, x = threadIdx.x, y = threadIdx.y;
    T* a_tile = reinterpret_cast<T*>(memory);
    T* b_tile = a_tile + side * side;
    const unsigned int row = blockIdx.y * side + y, col = blockIdx.x * side + x;

    T sum = 0;
    for (unsigned int start = 0; start < n; start += side) {
        a_tile[y * side + x] = row < n && start + x < n ? A[row * n + start + x] : 0;
        b_tile[y * side + x] = col < n && start + y < n ? B[(start + y) * n + col] : 0;
        __syncthreads();
        for (unsigned int k = 0; k < side; k++)
            sum += a_tile[y * side + k] * b_tile[k * side + x];
        __syncthreads();
    }
    if (row < n && col < n)
        C[row * n + col] = sum;
}

template <class T>
void launch(const T* A, const T* B, T* C, unsigned int n, unsigned int side)
{
    const unsigned int blocks = (n + side - 1) / side;
    matmul_kernel<<<dim3(blocks, blocks), dim3(side, side), 2 * side * side * sizeof(T)>>>(A, B, C, n);
    cudaDeviceSynchronize();
}

void matmul_1(const int* A, const int* B, int* C, unsigned int n, unsigned int block_dim) { launch(A, B, C, n, block_dim); }
void matmul_2(const float* A, const float* B, float* C, unsigned int n, unsigned int block_dim) { launch(A, B, C, n, block_dim); }
void matmul_3(const double* A, const double* B, double* C, unsigned int n, unsigned int block_dim) { launch(A, B, C, n, block_dim); }
