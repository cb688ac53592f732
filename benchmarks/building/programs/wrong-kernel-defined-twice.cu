__global__ void k(float* p) { *p = 0; }
__global__ void k(float* p) { *p = 1; }
int main() { k<<<1, 1>>>(0); }
