#include <thrust/device_vector.h>
__global__ void k(float* p) { *p = 1; }
int main() {
    thrust::device_vector<float> v(4);
    k<<<1, 1>>>(thrust::raw_pointer_cast(v.data()));
}
