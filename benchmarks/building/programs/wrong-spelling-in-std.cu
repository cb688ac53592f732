#include <cmath>
__global__ void k(float* p) { *p = std::sqr(*p); }
int main() { k<<<1, 1>>>(0); }
