__global__ void k(int* p) { *p = 1; }
void matmul(int* p) { k<<<1, 1>>>(p); }
