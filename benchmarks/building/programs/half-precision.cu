#include <cuda_fp16.h>
__global__ void k(const half* a, half2* c, half alpha) { *c = __hfma2(__half2half2(*a * alpha), *c, *c); }
int main() {
    half one = __float2half(1.0f), two = one + one;
    __half_raw raw = two;
    k<<<1, 1>>>(0, 0, __int2half_rn(raw.x));
    return __half2float(__hadd(one, two)) > 0;
}
