// nvcc kernel.cu
__global__ void k(float* p);
int main() { k<<<1, 1>>>(0); }
