__global__ void k(float* p) { p[ceil(threadIdx.x / 2.0)] = 0; }
int main() { k<<<1, 1>>>(0); }
