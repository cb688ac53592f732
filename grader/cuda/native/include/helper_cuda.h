// The error checks and device helpers of the CUDA samples.
#pragma once

#include <stdint.h>

#include "helper_string.h"
#include "mmgrade_checks.h"

template <class T> void check(T result, const char* call, const char* file, int line)
{
    if (::mmgrade::complain((cudaError_t)result, call, file, line)) exit(EXIT_FAILURE);
}

#define checkCudaErrors(call) check((call), #call, __FILE__, __LINE__)
#define getLastCudaError(message) MMGRADE_OR_EXIT(cudaGetLastError(), message)
#define printLastCudaError(message) (void)::mmgrade::complain(cudaGetLastError(), message, __FILE__, __LINE__)
#define DEVICE_RESET cudaDeviceReset();
#ifndef MAX
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif

inline const char* _cudaGetErrorEnum(cudaError_t error) { return cudaGetErrorName(error); }
inline int ftoi(float value) { return (int)lroundf(value); }

// There is one device, so there is nothing to choose.
inline int _ConvertSMVer2Cores(int, int) { return 64; }
inline const char* _ConvertSMVer2ArchName(int, int) { return "Turing"; }
inline int findCudaDevice(int, const char**) { return 0; }
inline int findIntegratedGPU() { return -1; }
inline int gpuGetMaxGflopsDeviceId() { return 0; }
inline int gpuDeviceInit(int device) { return device ? -1 : 0; }
inline bool checkCudaCapabilities(int, int) { return true; }
