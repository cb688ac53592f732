// What a program can ask about the device, and about an error.
#include "channel.h"
#include "cuda_runtime_api.h"

// The runtime gives every attribute by its number, so that only C++ knows how the struct is laid out.
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device)
{
    if (!properties) return (cudaError_t)mmgrade::send(__func__);
    cudaDeviceProp found = {};
    int attributes[128] = {};
    auto error = (cudaError_t)mmgrade::send(__func__, found.name, &found.totalGlobalMem, attributes, device);
    found.maxThreadsPerBlock = attributes[cudaDevAttrMaxThreadsPerBlock];
    found.sharedMemPerBlock = attributes[cudaDevAttrMaxSharedMemoryPerBlock];
    found.totalConstMem = attributes[cudaDevAttrTotalConstantMemory];
    found.warpSize = attributes[cudaDevAttrWarpSize];
    found.memPitch = attributes[cudaDevAttrMaxPitch];
    found.regsPerBlock = attributes[cudaDevAttrMaxRegistersPerBlock];
    found.clockRate = attributes[cudaDevAttrClockRate];
    found.textureAlignment = attributes[cudaDevAttrTextureAlignment];
    found.deviceOverlap = attributes[cudaDevAttrGpuOverlap];
    found.multiProcessorCount = attributes[cudaDevAttrMultiProcessorCount];
    found.kernelExecTimeoutEnabled = attributes[cudaDevAttrKernelExecTimeout];
    found.integrated = attributes[cudaDevAttrIntegrated];
    found.canMapHostMemory = attributes[cudaDevAttrCanMapHostMemory];
    found.computeMode = attributes[cudaDevAttrComputeMode];
    found.concurrentKernels = attributes[cudaDevAttrConcurrentKernels];
    found.ECCEnabled = attributes[cudaDevAttrEccEnabled];
    found.pciBusID = attributes[cudaDevAttrPciBusId];
    found.pciDeviceID = attributes[cudaDevAttrPciDeviceId];
    found.tccDriver = attributes[cudaDevAttrTccDriver];
    found.memoryClockRate = attributes[cudaDevAttrMemoryClockRate];
    found.memoryBusWidth = attributes[cudaDevAttrGlobalMemoryBusWidth];
    found.l2CacheSize = attributes[cudaDevAttrL2CacheSize];
    found.maxThreadsPerMultiProcessor = attributes[cudaDevAttrMaxThreadsPerMultiProcessor];
    found.asyncEngineCount = attributes[cudaDevAttrAsyncEngineCount];
    found.unifiedAddressing = attributes[cudaDevAttrUnifiedAddressing];
    found.pciDomainID = attributes[cudaDevAttrPciDomainId];
    found.texturePitchAlignment = attributes[cudaDevAttrTexturePitchAlignment];
    found.major = attributes[cudaDevAttrComputeCapabilityMajor];
    found.minor = attributes[cudaDevAttrComputeCapabilityMinor];
    found.streamPrioritiesSupported = attributes[cudaDevAttrStreamPrioritiesSupported];
    found.globalL1CacheSupported = attributes[cudaDevAttrGlobalL1CacheSupported];
    found.localL1CacheSupported = attributes[cudaDevAttrLocalL1CacheSupported];
    found.sharedMemPerMultiprocessor = attributes[cudaDevAttrMaxSharedMemoryPerMultiprocessor];
    found.regsPerMultiprocessor = attributes[cudaDevAttrMaxRegistersPerMultiprocessor];
    found.managedMemory = attributes[cudaDevAttrManagedMemory];
    found.isMultiGpuBoard = attributes[cudaDevAttrIsMultiGpuBoard];
    found.pageableMemoryAccess = attributes[cudaDevAttrPageableMemoryAccess];
    found.concurrentManagedAccess = attributes[cudaDevAttrConcurrentManagedAccess];
    found.cooperativeLaunch = attributes[cudaDevAttrCooperativeLaunch];
    found.sharedMemPerBlockOptin = attributes[cudaDevAttrMaxSharedMemoryPerBlockOptin];
    found.maxBlocksPerMultiProcessor = attributes[cudaDevAttrMaxBlocksPerMultiprocessor];
    found.reservedSharedMemPerBlock = attributes[cudaDevAttrReservedSharedMemoryPerBlock];
    found.memoryPoolsSupported = attributes[cudaDevAttrMemoryPoolsSupported];
    for (int axis = 0; axis < 3; ++axis) {
        found.maxThreadsDim[axis] = attributes[cudaDevAttrMaxBlockDimX + axis];
        found.maxGridSize[axis] = attributes[cudaDevAttrMaxGridDimX + axis];
    }
    if (found.name[0]) *properties = found;
    return error;
}

// The texts are the real runtime's, since programs print them and students search for them.
#define ERRORS(X) \
    X(cudaSuccess, "no error") \
    X(cudaErrorInvalidValue, "invalid argument") \
    X(cudaErrorMemoryAllocation, "out of memory") \
    X(cudaErrorInitializationError, "initialization error") \
    X(cudaErrorCudartUnloading, "driver shutting down") \
    X(cudaErrorInvalidConfiguration, "invalid configuration argument") \
    X(cudaErrorInvalidPitchValue, "invalid pitch argument") \
    X(cudaErrorInvalidSymbol, "invalid device symbol") \
    X(cudaErrorInvalidHostPointer, "invalid host pointer") \
    X(cudaErrorInvalidDevicePointer, "invalid device pointer") \
    X(cudaErrorInvalidMemcpyDirection, "invalid copy direction for memcpy") \
    X(cudaErrorInsufficientDriver, "CUDA driver version is insufficient for CUDA runtime version") \
    X(cudaErrorDevicesUnavailable, "CUDA-capable device(s) is/are busy or unavailable") \
    X(cudaErrorMissingConfiguration, "__global__ function call is not configured") \
    X(cudaErrorInvalidDeviceFunction, "invalid device function") \
    X(cudaErrorNoDevice, "no CUDA-capable device is detected") \
    X(cudaErrorInvalidDevice, "invalid device ordinal") \
    X(cudaErrorNoKernelImageForDevice, "no kernel image is available for execution on the device") \
    X(cudaErrorInvalidResourceHandle, "invalid resource handle") \
    X(cudaErrorNotReady, "device not ready") \
    X(cudaErrorIllegalAddress, "an illegal memory access was encountered") \
    X(cudaErrorLaunchOutOfResources, "too many resources requested for launch") \
    X(cudaErrorLaunchTimeout, "the launch timed out and was terminated") \
    X(cudaErrorAssert, "device-side assert triggered") \
    X(cudaErrorHostMemoryAlreadyRegistered, "part or all of the requested memory range is already mapped") \
    X(cudaErrorHostMemoryNotRegistered, "pointer does not correspond to a registered memory region") \
    X(cudaErrorIllegalInstruction, "an illegal instruction was encountered") \
    X(cudaErrorMisalignedAddress, "misaligned address") \
    X(cudaErrorLaunchFailure, "unspecified launch failure") \
    X(cudaErrorNotSupported, "operation not supported") \
    X(cudaErrorUnknown, "unknown error")

const char* cudaGetErrorName(cudaError_t error)
{
#define NAME(name, text) if (error == name) return #name;
    ERRORS(NAME)
    return "unrecognized error code";
}

const char* cudaGetErrorString(cudaError_t error)
{
#define TEXT(name, text) if (error == name) return text;
    ERRORS(TEXT)
    return "unrecognized error code";
}
