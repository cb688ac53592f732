__global__ void product_kernel(float* c, const float* a, const float* b, int rows, int cols, int inner)
{
    int row = blockIdx.y * blockDim.y + threadIdx.y, col = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows || col >= cols) return;
    float sum = 0;
    for (int k = 0; k < inner; k++) sum += a[row * inner + k] * b[k * cols + col];
    c[row * cols + col] = sum;
}

void product(float* c, const float* a, const float* b, int rows, int cols, int inner)
{
    float *da, *db, *dc;
    cudaMalloc(&da, rows * inner * sizeof(float));
    cudaMalloc(&db, inner * cols * sizeof(float));
    cudaMalloc(&dc, rows * cols * sizeof(float));
    cudaMemcpy(da, a, rows * inner * sizeof(float), cudaMemcpyHostToDevice);
    cudaMemcpy(db, b, inner * cols * sizeof(float), cudaMemcpyHostToDevice);
    product_kernel<<<dim3((cols + 7) / 8, (rows + 7) / 8), dim3(8, 8)>>>(dc, da, db, rows, cols, inner);
    cudaMemcpy(c, dc, rows * cols * sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(da);
    cudaFree(db);
    cudaFree(dc);
}
