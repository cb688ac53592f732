#include <cuda_bf16.h>
using bf16 = __nv_bfloat16;
__global__ void k(const bf16* a, float* c) { *c = __bfloat162float(a[0] * a[1]); }
int main() {
    bf16 host[2] = {bf16(1.0f), __float2bfloat16(2)};
    host[0] += host[1];
    k<<<1, 1>>>(host, 0);
}
