__global__ void k(float* p) { *p = 2; }
int main() { k<<<1, 1>>>(0); }
