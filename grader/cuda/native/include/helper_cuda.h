// The error checks and device helpers of the CUDA samples.
#pragma once

#include <stdint.h>

#include "cutil_inline.h"
#include "helper_string.h"

#define checkCudaErrors(call) MMGRADE_OR_EXIT(call, #call)
#define getLastCudaError(message) MMGRADE_OR_EXIT(cudaGetLastError(), message)
#define printLastCudaError(message) (void)::mmgrade::complain(cudaGetLastError(), message, __FILE__, __LINE__)
#define DEVICE_RESET cudaDeviceReset();

inline const char* _cudaGetErrorEnum(cudaError_t error) { return cudaGetErrorName(error); }
inline int _ConvertSMVer2Cores(int, int) { return 64; }
inline int findCudaDevice(int, const char**) { return 0; }
inline int gpuGetMaxGflopsDeviceId() { return 0; }
inline int gpuDeviceInit(int device) { return device ? -1 : 0; }
inline bool checkCudaCapabilities(int, int) { return true; }
