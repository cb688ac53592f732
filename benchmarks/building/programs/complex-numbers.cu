#include <cuComplex.h>
__global__ void k(cuFloatComplex* p) { *p = cuCaddf(*p, cuCmulf(p[1], p[2])); }
int main() {
    cuFloatComplex one = make_cuFloatComplex(1, 0);
    k<<<1, 1>>>(&one);
    return cuCrealf(one);
}
