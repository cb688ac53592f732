typedef float (*Operation)(float, float);
__device__ float add(float a, float b) { return a + b; }
__device__ Operation chosen = add;
__device__ float dot(const float* a, int n) { return n ? chosen(*a, dot(a + 1, n - 1)) : 0; }
__global__ void k(float* p) { *p = dot(p, 4); }
int main() { k<<<1, 1>>>(0); }
