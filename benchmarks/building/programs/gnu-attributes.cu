static __inline__ __device__ __attribute__((always_inline)) float twice(float x) { return 2 * x; }
__device__ __noinline__ float thrice(float x) { return 3 * x; }
__global__ void k(float* __restrict p, __attribute__((unused)) int n) {
    __shared__ float tile[4] __attribute__((aligned(16)));
    if (__builtin_expect(threadIdx.x < 4, 1)) tile[threadIdx.x] = twice(*p);
    [[maybe_unused]] int spare = 0;
    *p = thrice(tile[0]);
}
int main() { k<<<1, 1>>>(0, 0); }
