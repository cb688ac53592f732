// nvcc kernel.cu
#include "kernel.cuh"
int main() { multiply<<<1, TILE>>>(0); }
