#include <cstdio>
#include <cstdlib>
// above

__global__ void square(const int* a, const int* b, int* c, int n)
{
    int row = blockIdx.y * blockDim.y + threadIdx.y, col = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= n || col >= n) return;
    int sum = 0;
    for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + col];
    c[row * n + col] = sum;
}

int main(int argc, char** argv)
{
    int n = 40;
    size_t bytes = sizeof(int) * n * n;
    int *x = (int*)malloc(bytes), *y = (int*)malloc(bytes), *z = (int*)malloc(bytes), *a, *b, *c;
    for (int i = 0; i < n * n; ++i) x[i] = i % 7 - 2, y[i] = i % 11 - 4;
    cudaMalloc(&a, bytes), cudaMalloc(&b, bytes), cudaMalloc(&c, bytes);
    cudaMemcpy(a, x, bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(b, y, bytes, cudaMemcpyHostToDevice);
    dim3 block(16, 16), grid((n + 15) / 16, (n + 15) / 16);
    square<<<grid, block>>>(a, b, c, n);
    cudaMemcpy(z, c, bytes, cudaMemcpyDeviceToHost);
    puts("done");
    cudaFree(a), cudaFree(b), cudaFree(c);
}
