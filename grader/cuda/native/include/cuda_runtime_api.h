// The calls of the CUDA runtime. To add one, add a line here and a handler of the same name in grader/cuda/runtime/.
#pragma once

#include "mmgrade_types.h"

// To a student's code these are declarations. The forwarding library defines the macro to give each one its body.
#ifndef MMGRADE_SEND
#define MMGRADE_SEND(...) ;
#endif

extern "C" {

cudaError_t cudaMalloc(void** pointer, size_t size) MMGRADE_SEND(pointer, size)
cudaError_t cudaMallocAsync(void** pointer, size_t size, cudaStream_t stream) MMGRADE_SEND(pointer, size, stream)
cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height)
    MMGRADE_SEND(pointer, pitch, width, height)
cudaError_t cudaMallocManaged(void** pointer, size_t size, unsigned = cudaMemAttachGlobal) MMGRADE_SEND(pointer, size)
cudaError_t cudaMallocHost(void** pointer, size_t size) MMGRADE_SEND(pointer, size)
cudaError_t cudaHostAlloc(void** pointer, size_t size, unsigned) MMGRADE_SEND(pointer, size)
cudaError_t cudaHostRegister(void* host, size_t size, unsigned) MMGRADE_SEND(host, size)
cudaError_t cudaHostUnregister(void* host) MMGRADE_SEND(host)
cudaError_t cudaHostGetDevicePointer(void** pointer, void* host, unsigned) MMGRADE_SEND(pointer, host)
cudaError_t cudaFree(void* pointer) MMGRADE_SEND(pointer)
cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) MMGRADE_SEND(pointer, stream)
cudaError_t cudaFreeHost(void* pointer) MMGRADE_SEND(pointer)
cudaError_t cudaMemGetInfo(size_t* free, size_t* total) MMGRADE_SEND(free, total)
cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* out, const void* pointer) MMGRADE_SEND(out, pointer)
cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t, int, cudaStream_t = 0) MMGRADE_SEND(pointer)
cudaError_t cudaMemAdvise(const void* pointer, size_t, cudaMemoryAdvise, int) MMGRADE_SEND(pointer)
cudaError_t cudaStreamAttachMemAsync(cudaStream_t, void* pointer, size_t = 0, unsigned = 4) MMGRADE_SEND(pointer)

cudaError_t cudaMemcpy(void* to, const void* from, size_t size, cudaMemcpyKind kind) MMGRADE_SEND(to, from, size, kind)
cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t size, cudaMemcpyKind kind, cudaStream_t stream = 0)
    MMGRADE_SEND(to, from, size, kind, stream)
cudaError_t cudaMemcpy2D(void* to, size_t toPitch, const void* from, size_t fromPitch, size_t width, size_t height,
                         cudaMemcpyKind kind) MMGRADE_SEND(to, toPitch, from, fromPitch, width, height, kind)
cudaError_t cudaMemcpy2DAsync(void* to, size_t toPitch, const void* from, size_t fromPitch, size_t width,
                              size_t height, cudaMemcpyKind kind, cudaStream_t stream = 0)
    MMGRADE_SEND(to, toPitch, from, fromPitch, width, height, kind, stream)
cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t size, size_t offset = 0,
                               cudaMemcpyKind kind = cudaMemcpyHostToDevice)
    MMGRADE_SEND(symbol, from, size, offset, kind)
cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t size, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream = 0)
    MMGRADE_SEND(symbol, from, size, offset, kind, stream)
cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t size, size_t offset = 0,
                                 cudaMemcpyKind kind = cudaMemcpyDeviceToHost)
    MMGRADE_SEND(to, symbol, size, offset, kind)
cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t size, size_t offset, cudaMemcpyKind kind,
                                      cudaStream_t stream = 0) MMGRADE_SEND(to, symbol, size, offset, kind, stream)
cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) MMGRADE_SEND(pointer, symbol)
cudaError_t cudaGetSymbolSize(size_t* size, const void* symbol) MMGRADE_SEND(size, symbol)
cudaError_t cudaMemset(void* to, int value, size_t size) MMGRADE_SEND(to, value, size)
cudaError_t cudaMemsetAsync(void* to, int value, size_t size, cudaStream_t stream = 0)
    MMGRADE_SEND(to, value, size, stream)
cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height)
    MMGRADE_SEND(to, pitch, value, width, height)
cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height, cudaStream_t stream = 0)
    MMGRADE_SEND(to, pitch, value, width, height, stream)

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared = 0,
                             cudaStream_t stream = 0)
    MMGRADE_SEND(kernel, arguments, grid.x, grid.y, grid.z, block.x, block.y, block.z, shared, stream)
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* out, const void* kernel) MMGRADE_SEND(out, kernel)
cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value)
    MMGRADE_SEND(kernel, attribute, value)
cudaError_t cudaFuncSetCacheConfig(const void*, cudaFuncCache) MMGRADE_SEND()
cudaError_t cudaFuncSetSharedMemConfig(const void*, cudaSharedMemConfig) MMGRADE_SEND()
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel, int threads, size_t shared)
    MMGRADE_SEND(blocks, kernel, threads, shared)
cudaError_t cudaOccupancyMaxPotentialBlockSize(int* blocks, int* threads, const void* kernel, size_t shared = 0,
                                               int limit = 0) MMGRADE_SEND(blocks, threads, kernel, shared, limit)

cudaError_t cudaDeviceSynchronize() MMGRADE_SEND()
cudaError_t cudaThreadSynchronize() MMGRADE_SEND()
cudaError_t cudaStreamCreate(cudaStream_t* stream) MMGRADE_SEND(stream)
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) MMGRADE_SEND(stream, flags)
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int) MMGRADE_SEND(stream, flags)
cudaError_t cudaStreamDestroy(cudaStream_t stream) MMGRADE_SEND(stream)
cudaError_t cudaStreamSynchronize(cudaStream_t stream) MMGRADE_SEND(stream)
cudaError_t cudaStreamQuery(cudaStream_t stream) MMGRADE_SEND(stream)
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned = 0) MMGRADE_SEND(stream, event)
cudaError_t cudaEventCreate(cudaEvent_t* event) MMGRADE_SEND(event)
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) MMGRADE_SEND(event, flags)
cudaError_t cudaEventDestroy(cudaEvent_t event) MMGRADE_SEND(event)
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream = 0) MMGRADE_SEND(event, stream)
cudaError_t cudaEventSynchronize(cudaEvent_t event) MMGRADE_SEND(event)
cudaError_t cudaEventQuery(cudaEvent_t event) MMGRADE_SEND(event)
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end)
    MMGRADE_SEND(milliseconds, start, end)

cudaError_t cudaGetLastError() MMGRADE_SEND()
cudaError_t cudaPeekAtLastError() MMGRADE_SEND()
cudaError_t cudaDeviceReset() MMGRADE_SEND()
cudaError_t cudaThreadExit() MMGRADE_SEND()
cudaError_t cudaGetDeviceCount(int* count) MMGRADE_SEND(count)
cudaError_t cudaGetDevice(int* device) MMGRADE_SEND(device)
cudaError_t cudaSetDevice(int device) MMGRADE_SEND(device)
cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp*) MMGRADE_SEND(device)
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device)
    MMGRADE_SEND(value, attribute, device)
cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) MMGRADE_SEND(least, greatest)
cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) MMGRADE_SEND(value, limit)
cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) MMGRADE_SEND(limit, value)
cudaError_t cudaDriverGetVersion(int* version) MMGRADE_SEND(version)
cudaError_t cudaRuntimeGetVersion(int* version) MMGRADE_SEND(version)
cudaError_t cudaSetDeviceFlags(unsigned) MMGRADE_SEND()
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache) MMGRADE_SEND()
cudaError_t cudaThreadSetCacheConfig(cudaFuncCache) MMGRADE_SEND()
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig) MMGRADE_SEND()
cudaError_t cudaProfilerStart() MMGRADE_SEND()
cudaError_t cudaProfilerStop() MMGRADE_SEND()

// These have bodies of their own in the forwarding library.
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device);
cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data);
cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t function, void* data, unsigned flags);
const char* cudaGetErrorName(cudaError_t error);
const char* cudaGetErrorString(cudaError_t error);
}
