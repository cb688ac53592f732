#include <stdio.h>
int main() {
    int count, value;
    cudaGetDeviceCount(&count);
    struct cudaDeviceProp p = {0};
    cudaGetDeviceProperties(&p, 0);
    printf("%s %d.%d %zu %d %d\n", p.name, p.major, p.minor, p.totalGlobalMem, p.maxGridSize[0], p.maxTexture2D[1]);
    printf("%d %zu %d %d\n", p.maxSurface1D, p.surfaceAlignment, p.persistingL2CacheMaxSize, p.uuid.bytes[0]);
    cudaDeviceGetAttribute(&value, cudaDevAttrMaxTexture1DWidth, 0);
    cudaDeviceCanAccessPeer(&value, 0, 0);
}
