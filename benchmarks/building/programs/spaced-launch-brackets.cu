#include "cuda_runtime.h"
#include "device_launch_parameters.h"
__global__ void k(int* p) { *p = 1; }
int main() { k << <1, 16 >> > (0); }
