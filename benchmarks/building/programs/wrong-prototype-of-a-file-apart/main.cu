// nvcc kernel.cu
__global__ void k(float* p, int n);
int main() { k<<<1, 1>>>(0, 1); }
