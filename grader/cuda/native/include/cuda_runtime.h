// What host code sees of CUDA. As with nvcc, it is included before the first line of every .cu file.
#pragma once

#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// Under nvcc these come too, the first of them with std::min and std::max, and programs rely on that.
#include <bits/stl_algobase.h>
#include <limits>
#include <new>
#include <type_traits>
#include <utility>

#include "cuda_runtime_api.h"
#include "mmgrade_math.h"

// Declared and never defined: a function for both sides may name them, and host code that uses them does not link.
extern const uint3 threadIdx, blockIdx;
extern const dim3 blockDim, gridDim;
extern const int warpSize;

// Sends the runtime a request whose only argument is a text.
extern "C" int mmgrade_tell(const char* request, const char* text);

namespace mmgrade {

struct Argument {
    const void* bytes;
    size_t size;
};

// The build turns `kernel<<<c>>>(a)` into `(configure(c), kernel(a))`, and the kernel's body into `launch(a)`.
void configure(dim3 grid, dim3 block, size_t shared = 0, cudaStream_t stream = 0);
void send_launch(const Argument* arguments, size_t count);

template <class... T> void launch(const T&... values)
{
    const Argument arguments[] = {{(const void*)__builtin_addressof(values), sizeof(T)}..., {nullptr, 0}};
    send_launch(arguments, sizeof...(T));
}

}  // namespace mmgrade

// The C++ spellings, which spare the caller a cast.
template <class T> cudaError_t cudaMalloc(T** pointer, size_t size) { return cudaMalloc((void**)pointer, size); }
template <class T> cudaError_t cudaMallocAsync(T** pointer, size_t size, cudaStream_t stream)
{ return cudaMallocAsync((void**)pointer, size, stream); }
template <class T> cudaError_t cudaMallocPitch(T** pointer, size_t* pitch, size_t width, size_t height)
{ return cudaMallocPitch((void**)pointer, pitch, width, height); }
template <class T> cudaError_t cudaMallocManaged(T** pointer, size_t size, unsigned flags = cudaMemAttachGlobal)
{ return cudaMallocManaged((void**)pointer, size, flags); }
template <class T> cudaError_t cudaMallocHost(T** pointer, size_t size, unsigned = 0)
{ return cudaMallocHost((void**)pointer, size); }
template <class T> cudaError_t cudaHostAlloc(T** pointer, size_t size, unsigned flags)
{ return cudaHostAlloc((void**)pointer, size, flags); }
template <class T> cudaError_t cudaHostGetDevicePointer(T** pointer, void* host, unsigned flags)
{ return cudaHostGetDevicePointer((void**)pointer, host, flags); }
inline cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned flags)
{ return cudaEventCreateWithFlags(event, flags); }

// There is one device, with the default settings.
inline cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream = 0, unsigned = 0)
{ return cudaEventRecord(event, stream); }
inline cudaError_t cudaDeviceCanAccessPeer(int* can, int, int) { return *can = 0, cudaSuccess; }
inline cudaError_t cudaGetDeviceFlags(unsigned* flags) { return *flags = cudaDeviceMapHost, cudaSuccess; }
inline cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* config)
{ return *config = cudaFuncCachePreferNone, cudaSuccess; }
inline cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* config)
{ return *config = cudaSharedMemBankSizeFourByte, cudaSuccess; }

// CUDA 13 names a location where earlier versions took a device's number. Both are accepted.
inline cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t size, cudaMemLocation place, unsigned,
                                        cudaStream_t stream = 0)
{ return cudaMemPrefetchAsync(pointer, size, place.id, stream); }
inline cudaError_t cudaMemAdvise(const void* pointer, size_t size, cudaMemoryAdvise advice, cudaMemLocation place)
{ return cudaMemAdvise(pointer, size, advice, place.id); }

template <class T>
cudaError_t cudaMemcpyToSymbol(const T& symbol, const void* from, size_t size, size_t offset = 0,
                               cudaMemcpyKind kind = cudaMemcpyHostToDevice)
{ return cudaMemcpyToSymbol((const void*)&symbol, from, size, offset, kind); }
template <class T>
cudaError_t cudaMemcpyToSymbolAsync(const T& symbol, const void* from, size_t size, size_t offset = 0,
                                    cudaMemcpyKind kind = cudaMemcpyHostToDevice, cudaStream_t stream = 0)
{ return cudaMemcpyToSymbolAsync((const void*)&symbol, from, size, offset, kind, stream); }
template <class T>
cudaError_t cudaMemcpyFromSymbol(void* to, const T& symbol, size_t size, size_t offset = 0,
                                 cudaMemcpyKind kind = cudaMemcpyDeviceToHost)
{ return cudaMemcpyFromSymbol(to, (const void*)&symbol, size, offset, kind); }
template <class T>
cudaError_t cudaMemcpyFromSymbolAsync(void* to, const T& symbol, size_t size, size_t offset = 0,
                                      cudaMemcpyKind kind = cudaMemcpyDeviceToHost, cudaStream_t stream = 0)
{ return cudaMemcpyFromSymbolAsync(to, (const void*)&symbol, size, offset, kind, stream); }
template <class T> cudaError_t cudaGetSymbolAddress(void** pointer, const T& symbol)
{ return cudaGetSymbolAddress(pointer, (const void*)&symbol); }
template <class T> cudaError_t cudaGetSymbolSize(size_t* size, const T& symbol)
{ return cudaGetSymbolSize(size, (const void*)&symbol); }

template <class T>
cudaError_t cudaLaunchKernel(T* kernel, dim3 grid, dim3 block, void** arguments, size_t shared = 0,
                             cudaStream_t stream = 0)
{ return cudaLaunchKernel((const void*)kernel, grid, block, arguments, shared, stream); }
template <class T> cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* out, T* kernel)
{ return cudaFuncGetAttributes(out, (const void*)kernel); }
template <class T> cudaError_t cudaFuncSetAttribute(T* kernel, cudaFuncAttribute attribute, int value)
{ return cudaFuncSetAttribute((const void*)kernel, attribute, value); }
template <class T> cudaError_t cudaFuncSetCacheConfig(T* kernel, cudaFuncCache config)
{ return cudaFuncSetCacheConfig((const void*)kernel, config); }
template <class T> cudaError_t cudaFuncSetSharedMemConfig(T* kernel, cudaSharedMemConfig config)
{ return cudaFuncSetSharedMemConfig((const void*)kernel, config); }
template <class T>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, T kernel, int threads, size_t shared)
{ return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void*)kernel, threads, shared); }
template <class T>
cudaError_t cudaOccupancyMaxPotentialBlockSize(int* blocks, int* threads, T kernel, size_t shared = 0, int limit = 0)
{ return cudaOccupancyMaxPotentialBlockSize(blocks, threads, (const void*)kernel, shared, limit); }
