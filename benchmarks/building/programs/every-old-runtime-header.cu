#include <builtin_types.h>
#include <cuda_profiler_api.h>
#include <cuda_runtime_api.h>
#include <device_functions.h>
#include <device_launch_parameters.h>
#include <driver_functions.h>
#include <driver_types.h>
#include <math_functions.h>
#include <sm_60_atomic_functions.h>
#include <vector_types.h>
__global__ void k(double* p) { atomicAdd(p, 1.0); }
int main() {
    cudaProfilerStart();
    k<<<1, 1>>>(0);
    cudaProfilerStop();
}
