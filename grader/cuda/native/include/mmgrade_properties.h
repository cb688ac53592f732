// What a program can ask about the device. The answers are in grader/cuda/runtime/hardware.py.
#pragma once

#include <stddef.h>

// Each row: a field of cudaDeviceProp, and the attribute that gives the same number. Fields that CUDA 13 dropped stay.
#define MMGRADE_PROPERTIES(X)                                                               \
    X(int, maxThreadsPerBlock, cudaDevAttrMaxThreadsPerBlock, 1)                            \
    X(size_t, sharedMemPerBlock, cudaDevAttrMaxSharedMemoryPerBlock, 8)                     \
    X(size_t, totalConstMem, cudaDevAttrTotalConstantMemory, 9)                             \
    X(int, warpSize, cudaDevAttrWarpSize, 10)                                               \
    X(size_t, memPitch, cudaDevAttrMaxPitch, 11)                                            \
    X(int, regsPerBlock, cudaDevAttrMaxRegistersPerBlock, 12)                               \
    X(int, clockRate, cudaDevAttrClockRate, 13)                                             \
    X(size_t, textureAlignment, cudaDevAttrTextureAlignment, 14)                            \
    X(int, deviceOverlap, cudaDevAttrGpuOverlap, 15)                                        \
    X(int, multiProcessorCount, cudaDevAttrMultiProcessorCount, 16)                         \
    X(int, kernelExecTimeoutEnabled, cudaDevAttrKernelExecTimeout, 17)                      \
    X(int, integrated, cudaDevAttrIntegrated, 18)                                           \
    X(int, canMapHostMemory, cudaDevAttrCanMapHostMemory, 19)                               \
    X(int, computeMode, cudaDevAttrComputeMode, 20)                                         \
    X(int, concurrentKernels, cudaDevAttrConcurrentKernels, 31)                             \
    X(int, ECCEnabled, cudaDevAttrEccEnabled, 32)                                           \
    X(int, pciBusID, cudaDevAttrPciBusId, 33)                                               \
    X(int, pciDeviceID, cudaDevAttrPciDeviceId, 34)                                         \
    X(int, tccDriver, cudaDevAttrTccDriver, 35)                                             \
    X(int, memoryClockRate, cudaDevAttrMemoryClockRate, 36)                                 \
    X(int, memoryBusWidth, cudaDevAttrGlobalMemoryBusWidth, 37)                             \
    X(int, l2CacheSize, cudaDevAttrL2CacheSize, 38)                                         \
    X(int, maxThreadsPerMultiProcessor, cudaDevAttrMaxThreadsPerMultiProcessor, 39)         \
    X(int, asyncEngineCount, cudaDevAttrAsyncEngineCount, 40)                               \
    X(int, unifiedAddressing, cudaDevAttrUnifiedAddressing, 41)                             \
    X(int, pciDomainID, cudaDevAttrPciDomainId, 50)                                         \
    X(size_t, texturePitchAlignment, cudaDevAttrTexturePitchAlignment, 51)                  \
    X(int, major, cudaDevAttrComputeCapabilityMajor, 75)                                    \
    X(int, minor, cudaDevAttrComputeCapabilityMinor, 76)                                    \
    X(int, streamPrioritiesSupported, cudaDevAttrStreamPrioritiesSupported, 78)             \
    X(int, globalL1CacheSupported, cudaDevAttrGlobalL1CacheSupported, 79)                   \
    X(int, localL1CacheSupported, cudaDevAttrLocalL1CacheSupported, 80)                     \
    X(size_t, sharedMemPerMultiprocessor, cudaDevAttrMaxSharedMemoryPerMultiprocessor, 81)  \
    X(int, regsPerMultiprocessor, cudaDevAttrMaxRegistersPerMultiprocessor, 82)             \
    X(int, managedMemory, cudaDevAttrManagedMemory, 83)                                     \
    X(int, isMultiGpuBoard, cudaDevAttrIsMultiGpuBoard, 84)                                 \
    X(int, pageableMemoryAccess, cudaDevAttrPageableMemoryAccess, 88)                       \
    X(int, concurrentManagedAccess, cudaDevAttrConcurrentManagedAccess, 89)                 \
    X(int, cooperativeLaunch, cudaDevAttrCooperativeLaunch, 95)                             \
    X(size_t, sharedMemPerBlockOptin, cudaDevAttrMaxSharedMemoryPerBlockOptin, 97)          \
    X(int, maxBlocksPerMultiProcessor, cudaDevAttrMaxBlocksPerMultiprocessor, 106)          \
    X(size_t, reservedSharedMemPerBlock, cudaDevAttrReservedSharedMemoryPerBlock, 111)      \
    X(int, memoryPoolsSupported, cudaDevAttrMemoryPoolsSupported, 115)

#define MMGRADE_ENUMERATOR(type, field, attribute, code) attribute = code,
enum cudaDeviceAttr {
    MMGRADE_PROPERTIES(MMGRADE_ENUMERATOR)
    cudaDevAttrMaxBlockDimX = 2, cudaDevAttrMaxBlockDimY, cudaDevAttrMaxBlockDimZ,
    cudaDevAttrMaxGridDimX, cudaDevAttrMaxGridDimY, cudaDevAttrMaxGridDimZ
};
#undef MMGRADE_ENUMERATOR

#define MMGRADE_FIELD(type, field, attribute, code) type field;
struct cudaDeviceProp {
    char name[256];
    size_t totalGlobalMem;
    int maxThreadsDim[3], maxGridSize[3];
    int maxTexture1D, maxTexture2D[2], maxTexture3D[3];
    MMGRADE_PROPERTIES(MMGRADE_FIELD)
};
#undef MMGRADE_FIELD
