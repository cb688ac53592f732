#include "kernel.cuh"
__global__ void multiply(float* p) { *p = TILE; }
