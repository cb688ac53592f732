__global__ void product_kernel(float* c, const float* a, const float* b, int rows, int cols, int inner)
{
}

void product(float* c, const float* a, const float* b, int rows, int cols, int inner)
{
}
