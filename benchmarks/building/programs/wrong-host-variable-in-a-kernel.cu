int width = 4;
__global__ void k(float* p) { p[width] = 0; }
int main() { k<<<1, 1>>>(0); }
