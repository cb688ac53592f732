__global__ void k(float* p) { *p = 1; }
void matmul(float* p) { k<<<1, 1>>>(p); }
