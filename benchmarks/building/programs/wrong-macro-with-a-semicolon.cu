#define TILE 16;
__global__ void k(float* p) { __shared__ float tile[TILE]; }
int main() { k<<<1, 1>>>(0); }
