// nvcc -arch=sm_80
#include <cstdint>
__device__ __forceinline__ void copy16(void* to, const void* from) {
    uint32_t shared = static_cast<uint32_t>(__cvta_generic_to_shared(to));
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;\n" ::"r"(shared), "l"(from));
    __asm__ __volatile__("cp.async.wait_all;" ::: "memory");
}
__global__ void k(float4* p) {
    __shared__ float4 tile[1];
    copy16(tile, p);
    p[1] = tile[0];
}
int main() { k<<<1, 1>>>(0); }
