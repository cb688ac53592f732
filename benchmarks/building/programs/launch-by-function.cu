__global__ void k(float* p, int n) { *p = n; }
int main() {
    float* p = 0;
    int n = 1, blocks, threads;
    void* arguments[] = {&p, &n};
    cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, k, 0, 0);
    cudaFuncSetAttribute(k, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536);
    cudaFuncSetCacheConfig(k, cudaFuncCachePreferShared);
    cudaLaunchKernel((void*)k, dim3(1), dim3(1), arguments, 0, NULL);
}
