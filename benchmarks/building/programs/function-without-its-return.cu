__device__ int store(float* p) { *p = 1; }
__global__ void k(float* p) { store(p); }
int multiply() { k<<<1, 1>>>(0); }
int main() { multiply(); }
