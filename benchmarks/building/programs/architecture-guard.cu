#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 600
__device__ double atomicAdd(double* address, double value) { return *address += value; }
#endif
__host__ __device__ float root(float x) {
#ifdef __CUDA_ARCH__
    return __fsqrt_rn(x);
#else
    return sqrtf(x);
#endif
}
__global__ void k(double* p) { atomicAdd(p, root(2)); }
int main() { k<<<1, root(4)>>>(0); }
