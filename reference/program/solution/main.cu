#include <cstdio>
#include <vector>

__global__ void multiply(const float* M, const float* N, float* P, int rows, int inner, int cols)
{
    int row = blockIdx.y * blockDim.y + threadIdx.y, col = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows || col >= cols) return;
    float sum = 0;
    for (int k = 0; k < inner; ++k) sum += M[row * inner + k] * N[k * cols + col];
    P[row * cols + col] = sum;
}

static float* on_device(const std::vector<float>& values)
{
    float* copy;
    cudaMalloc(&copy, values.size() * sizeof(float));
    cudaMemcpy(copy, values.data(), values.size() * sizeof(float), cudaMemcpyHostToDevice);
    return copy;
}

int main()
{
    const int rows = 50, inner = 30, cols = 70;
    std::vector<float> m(rows * inner, 2), n(inner * cols, 3), p(rows * cols);
    float *M = on_device(m), *N = on_device(n), *P;
    cudaMalloc(&P, p.size() * sizeof(float));

    dim3 block(16, 16), grid((cols + block.x - 1) / block.x, (rows + block.y - 1) / block.y);
    multiply<<<grid, block>>>(M, N, P, rows, inner, cols);
    cudaMemcpy(p.data(), P, p.size() * sizeof(float), cudaMemcpyDeviceToHost);
    printf("The last cell is %g, and should be %d.\n", p.back(), 2 * 3 * inner);

    cudaFree(M);
    cudaFree(N);
    cudaFree(P);
}
