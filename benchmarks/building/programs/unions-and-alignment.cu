union Bits { float f; unsigned u; };
struct __align__(16) Four { float v[4]; };
struct alignas(8) Two { float a, b; };
__global__ void k(Four* p, Two t) {
    __shared__ __align__(16) float tile[16];
    alignas(16) float local[4] = {t.a};
    Bits b = {local[0]};
    tile[0] = b.u;
    p->v[0] = tile[threadIdx.x];
}
int main() { k<<<1, 1>>>(0, Two()); }
