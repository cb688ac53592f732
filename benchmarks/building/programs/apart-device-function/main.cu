// nvcc -rdc=true dot.cu
extern __device__ float dot(const float* a, int n);
__global__ void k(float* p) { *p = dot(p, 4); }
int main() { k<<<1, 1>>>(0); }
