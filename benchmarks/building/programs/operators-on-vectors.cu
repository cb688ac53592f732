__host__ __device__ inline float4 operator+(float4 a, float4 b) {
    return make_float4(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
}
__device__ void operator*=(float4& a, float s) { a.x *= s; }
#define FETCH(x) (reinterpret_cast<float4*>(&(x))[0])
__global__ void k(float* p) {
    float4 v = FETCH(p[0]) + FETCH(p[4]);
    v *= 2;
    FETCH(p[0]) = v;
}
int main() { k<<<1, 1>>>(0); }
