__global__ void k(float* p) { p[threadidx.x] = 0; }
int main() { k<<<1, 1>>>(0); }
