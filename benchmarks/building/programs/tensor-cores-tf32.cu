// nvcc -arch=sm_80
#include <mma.h>
using namespace nvcuda::wmma;
__global__ void k(float* a) {
    fragment<matrix_a, 16, 16, 8, precision::tf32, row_major> left;
    load_matrix_sync(left, a, 16);
    *a = __float_to_tf32(left.x[0]);
}
int main() { k<<<1, 32>>>(0); }
