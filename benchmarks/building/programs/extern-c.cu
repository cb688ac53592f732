extern "C" {
#include <stdio.h>
__global__ void k(const float* a, float* c, int n) { *c = a[n]; }
}
extern "C" void solve(const float* a, float* c, int n) { k<<<1, 1>>>(a, c, n); }
int main() { solve(0, 0, 0); }
