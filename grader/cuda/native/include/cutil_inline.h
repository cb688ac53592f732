// The error checks that the CUDA SDK added to cutil.h in version 2. Each one exits on a failure.
#pragma once

#include <cuda.h>

#include "cutil.h"

#define cutilSafeCall(call) MMGRADE_OR_EXIT(call, #call)
#define cutilSafeCallNoSync(call) MMGRADE_OR_EXIT(call, #call)
#define cutilSafeThreadSync() cutilSafeCall(cudaThreadSynchronize())
#define cutilCheckMsg(message) MMGRADE_OR_EXIT(cudaGetLastError(), message)
#define cutilCheckMsgAndSync(message) (cutilCheckMsg(message), MMGRADE_OR_EXIT(cudaThreadSynchronize(), message))
#define cutilCheckError(call) MMGRADE_OR_EXIT((call) ? cudaSuccess : cudaErrorUnknown, #call)
#define cutilSafeMalloc(call) cutilCheckError(call)
#define cutilCondition(condition) cutilCheckError(condition)
#define cutilExit(...) exit(EXIT_SUCCESS)
#define cutilDeviceSynchronize cudaDeviceSynchronize
#define cutilDeviceReset cudaDeviceReset

#ifndef MIN
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#endif
#ifndef MAX
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif

// There is one device, so there is nothing to choose.
inline int cutGetMaxGflopsDeviceId() { return 0; }
inline int cutilDeviceInit(int, char**) { return 0; }
inline int cutilChooseCudaDevice(int, char**) { return 0; }
