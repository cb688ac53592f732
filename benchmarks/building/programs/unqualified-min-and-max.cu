#include <stdio.h>
__global__ void k(float* p, int n, size_t m) { p[min(threadIdx.x, n - 1)] = max(0.0f, p[min(m, (size_t)4)]); }
int main() {
    size_t bytes = 100;
    k<<<max(1, 3 / 4), min(1024u, 16u)>>>(0, min(3, 4), max(bytes, (size_t)1));
    printf("%f %lld\n", max(1.0, 2.0f), llmin(1, 2));
}
