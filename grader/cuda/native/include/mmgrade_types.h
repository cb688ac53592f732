// CUDA's types and constants. They come from NVIDIA's own headers, with what CUDA 13 dropped put back.
#pragma once

// Our headers take the place of these two, which NVIDIA's others would include.
#define __CUDA_RUNTIME_API_H__
#define __CUDA_RUNTIME_H__
#define CUDART_VERSION 13000

#define __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__
#define cudaDeviceProp mmgrade_cuda13_DeviceProp
#include <builtin_types.h>
#include <driver_functions.h>
#include <library_types.h>
#include <vector_functions.h>
#undef cudaDeviceProp

struct cudaDeviceProp : mmgrade_cuda13_DeviceProp {
    int clockRate, memoryClockRate, computeMode, deviceOverlap, kernelExecTimeoutEnabled;
    int maxTexture1DLinear, singleToDoublePrecisionPerfRatio, cooperativeMultiDeviceLaunch;
};

typedef void (*cudaStreamCallback_t)(cudaStream_t stream, cudaError_t status, void* data);

#ifndef cudaDeviceBlockingSync
#define cudaDeviceBlockingSync cudaDeviceScheduleBlockingSync
#endif

// These mean nothing to the host's compiler. Inlining would also take a function out of the stack that we report.
#undef __forceinline__
#undef __maxnreg__
#define __forceinline__ inline
#define __maxnreg__(...)
#define __launch_bounds__(...)
#define __noinline__  // the C++ library spells an attribute this way, and an empty attribute is still valid
