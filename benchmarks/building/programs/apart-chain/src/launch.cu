#include "timer.h"
static __global__ void k(float* p) { *p = 1; }
namespace lab {
void launch(float* p) {
    Timer timer;
    k<<<1, 1>>>(p);
}
}
