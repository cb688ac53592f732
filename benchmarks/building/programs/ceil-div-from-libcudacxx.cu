#include <cuda/cmath>
__global__ void k(int* p, int n) { *p = cuda::ceil_div(n, 16); }
int main() { k<<<cuda::ceil_div(100, 16), 16>>>(0, 100); }
