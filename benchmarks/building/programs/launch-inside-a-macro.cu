#include <stdio.h>
#define TIMED(...) do { cudaEventRecord(start); __VA_ARGS__; cudaEventRecord(stop); } while (0)
#define RUN(name) name##_kernel<<<grid, block>>>(p); puts(#name)
__global__ void plain_kernel(float* p) { *p = 1; }
int main() {
    cudaEvent_t start, stop;
    dim3 grid(1), block(2, 2);
    float* p = 0;
    TIMED(plain_kernel<<<grid, block>>>(p));
    RUN(plain);
}
