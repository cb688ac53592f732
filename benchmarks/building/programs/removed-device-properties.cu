#include <stdio.h>
int main() {
    cudaDeviceProp p;
    cudaGetDeviceProperties(&p, 0);
    printf("%d %d %d\n", p.clockRate, p.deviceOverlap, p.kernelExecTimeoutEnabled);
}
