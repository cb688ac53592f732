// Functors that name the device's variables, whose values come from a copy, a kernel and an initialiser.
#include <thrust/device_vector.h>

__constant__ float scale;
__device__ float table[4] = {1, 2, 3, 4};
__device__ float* const second = table + 1;
__device__ float twice(float x) { return 2 * x; }
__device__ float (*operation)(float) = twice;

struct Scale {
    __device__ float operator()(float x) const { return table[3] = 9, x * scale + *second; }
};
struct Call {
    __device__ float operator()(float x) const { return operation(x); }
};
__global__ void set_second() { table[1] = 10; }

int main()
{
    thrust::device_vector<float> x(1, 2.f);
    float three = 3, seen[4], *cells;
    cudaMemcpyToSymbol(scale, &three, sizeof three);
    set_second<<<1, 1>>>();
    thrust::transform(x.begin(), x.end(), x.begin(), Scale());
    cudaGetSymbolAddress((void**)&cells, table);
    thrust::fill(thrust::device, cells, cells + 1, 7.f);
    cudaMemcpyFromSymbol(seen, table, sizeof seen);
    printf("%g | %g %g %g %g | %g", (float)x[0], seen[0], seen[1], seen[2], seen[3], scale), fflush(stdout);
    thrust::transform(x.begin(), x.end(), x.begin(), Call());
}
