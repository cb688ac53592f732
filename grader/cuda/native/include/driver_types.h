// The types and constants of the CUDA runtime, with the values that the real ones have.
#pragma once

#include <stddef.h>

#define CUDART_VERSION 13000

// The texts are the real runtime's, since programs print them and students search for them.
#define MMGRADE_ERRORS(X)                                                                                   \
    X(cudaSuccess, 0, "no error")                                                                           \
    X(cudaErrorInvalidValue, 1, "invalid argument")                                                         \
    X(cudaErrorMemoryAllocation, 2, "out of memory")                                                        \
    X(cudaErrorInitializationError, 3, "initialization error")                                              \
    X(cudaErrorCudartUnloading, 4, "driver shutting down")                                                  \
    X(cudaErrorInvalidConfiguration, 9, "invalid configuration argument")                                   \
    X(cudaErrorInvalidPitchValue, 12, "invalid pitch argument")                                             \
    X(cudaErrorInvalidSymbol, 13, "invalid device symbol")                                                  \
    X(cudaErrorInvalidHostPointer, 16, "invalid host pointer")                                              \
    X(cudaErrorInvalidDevicePointer, 17, "invalid device pointer")                                          \
    X(cudaErrorInvalidMemcpyDirection, 21, "invalid copy direction for memcpy")                             \
    X(cudaErrorInsufficientDriver, 35, "CUDA driver version is insufficient for CUDA runtime version")      \
    X(cudaErrorDevicesUnavailable, 46, "CUDA-capable device(s) is/are busy or unavailable")                 \
    X(cudaErrorMissingConfiguration, 52, "__global__ function call is not configured")                      \
    X(cudaErrorInvalidDeviceFunction, 98, "invalid device function")                                        \
    X(cudaErrorNoDevice, 100, "no CUDA-capable device is detected")                                         \
    X(cudaErrorInvalidDevice, 101, "invalid device ordinal")                                                \
    X(cudaErrorNoKernelImageForDevice, 209, "no kernel image is available for execution on the device")     \
    X(cudaErrorInvalidResourceHandle, 400, "invalid resource handle")                                       \
    X(cudaErrorNotReady, 600, "device not ready")                                                           \
    X(cudaErrorIllegalAddress, 700, "an illegal memory access was encountered")                             \
    X(cudaErrorLaunchOutOfResources, 701, "too many resources requested for launch")                        \
    X(cudaErrorLaunchTimeout, 702, "the launch timed out and was terminated")                               \
    X(cudaErrorAssert, 710, "device-side assert triggered")                                                 \
    X(cudaErrorHostMemoryAlreadyRegistered, 712, "part or all of the requested memory range is already mapped") \
    X(cudaErrorHostMemoryNotRegistered, 713, "pointer does not correspond to a registered memory region")   \
    X(cudaErrorIllegalInstruction, 715, "an illegal instruction was encountered")                           \
    X(cudaErrorMisalignedAddress, 716, "misaligned address")                                                \
    X(cudaErrorLaunchFailure, 719, "unspecified launch failure")                                            \
    X(cudaErrorNotSupported, 801, "operation not supported")                                                \
    X(cudaErrorUnknown, 999, "unknown error")

#define MMGRADE_ENUMERATOR(name, code, text) name = code,
enum cudaError { MMGRADE_ERRORS(MMGRADE_ENUMERATOR) };
#undef MMGRADE_ENUMERATOR
typedef enum cudaError cudaError_t;

enum cudaMemcpyKind {
    cudaMemcpyHostToHost, cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost, cudaMemcpyDeviceToDevice, cudaMemcpyDefault
};
enum cudaMemoryType { cudaMemoryTypeUnregistered, cudaMemoryTypeHost, cudaMemoryTypeDevice, cudaMemoryTypeManaged };
enum cudaMemoryAdvise {
    cudaMemAdviseSetReadMostly = 1, cudaMemAdviseUnsetReadMostly, cudaMemAdviseSetPreferredLocation,
    cudaMemAdviseUnsetPreferredLocation, cudaMemAdviseSetAccessedBy, cudaMemAdviseUnsetAccessedBy
};
enum cudaMemLocationType { cudaMemLocationTypeInvalid, cudaMemLocationTypeDevice, cudaMemLocationTypeHost };
enum cudaFuncCache {
    cudaFuncCachePreferNone, cudaFuncCachePreferShared, cudaFuncCachePreferL1, cudaFuncCachePreferEqual
};
enum cudaSharedMemConfig {
    cudaSharedMemBankSizeDefault, cudaSharedMemBankSizeFourByte, cudaSharedMemBankSizeEightByte
};
enum cudaSharedCarveout {
    cudaSharedmemCarveoutDefault = -1, cudaSharedmemCarveoutMaxL1 = 0, cudaSharedmemCarveoutMaxShared = 100
};
enum cudaFuncAttribute {
    cudaFuncAttributeMaxDynamicSharedMemorySize = 8, cudaFuncAttributePreferredSharedMemoryCarveout = 9
};
enum cudaComputeMode {
    cudaComputeModeDefault, cudaComputeModeExclusive, cudaComputeModeProhibited, cudaComputeModeExclusiveProcess
};
enum cudaLimit { cudaLimitStackSize, cudaLimitPrintfFifoSize, cudaLimitMallocHeapSize };

typedef struct CUstream_st* cudaStream_t;
typedef struct CUevent_st* cudaEvent_t;
typedef void (*cudaHostFn_t)(void* data);
typedef void (*cudaStreamCallback_t)(cudaStream_t stream, cudaError_t status, void* data);

#define CUDART_CB
#define CUDARTAPI
#define cudaStreamLegacy ((cudaStream_t)1)
#define cudaStreamPerThread ((cudaStream_t)2)
#define cudaStreamDefault 0
#define cudaStreamNonBlocking 1
#define cudaEventDefault 0
#define cudaEventBlockingSync 1
#define cudaEventDisableTiming 2
#define cudaHostAllocDefault 0
#define cudaHostAllocPortable 1
#define cudaHostAllocMapped 2
#define cudaHostAllocWriteCombined 4
#define cudaHostRegisterDefault 0
#define cudaHostRegisterPortable 1
#define cudaHostRegisterMapped 2
#define cudaHostRegisterReadOnly 8
#define cudaMemAttachGlobal 1
#define cudaMemAttachHost 2
#define cudaMemAttachSingle 4
#define cudaDeviceScheduleAuto 0
#define cudaDeviceScheduleSpin 1
#define cudaDeviceScheduleYield 2
#define cudaDeviceScheduleBlockingSync 4
#define cudaDeviceBlockingSync 4
#define cudaDeviceMapHost 8
#define cudaCpuDeviceId (-1)
#define cudaInvalidDeviceId (-2)

struct cudaMemLocation {
    cudaMemLocationType type;
    int id;
};

struct cudaPointerAttributes {
    cudaMemoryType type;
    int device;
    void *devicePointer, *hostPointer;
};

struct cudaFuncAttributes {
    size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
    int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion;
    int cacheModeCA, maxDynamicSharedSizeBytes, preferredShmemCarveout;
};

#include "mmgrade_properties.h"
