#include <float.h>
#include <inttypes.h>
#include <limits.h>
#include <math_constants.h>
#include <stddef.h>
#include <stdio.h>
struct Pair { int a, b; };
__global__ void k(float* p, uint_fast32_t n, int_least16_t m) {
    *p = fminf(FLT_MAX, CUDART_INF_F) + M_1_PI + M_2_PI + UINT16_MAX + INT8_MAX + FLT_DIG + offsetof(Pair, b);
    printf("%" PRIu64 "\n", UINT64_C(1) << n);
}
int main() { k<<<1, 1>>>(0, 1, 2); }
