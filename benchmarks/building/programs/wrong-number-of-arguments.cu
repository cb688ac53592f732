__global__ void k(float* p, int n) { *p = n; }
int main() { k<<<1, 1>>>(0); }
