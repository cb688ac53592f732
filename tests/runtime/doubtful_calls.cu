// Calls whose outcome the CUDA manual leaves open. With no argument, lists them; with a name, makes that one.
// doubtful_calls.txt is what a real GPU did:
//
//     nvcc -arch=native doubtful_calls.cu -o calls
//     for name in $(./calls); do out=$(./calls $name 2>/dev/null); echo "$name:$out => $?"; done
#include <stdio.h>
#include <string.h>

const int N = 256, BYTES = N * sizeof(float);
__constant__ float table[N];

__global__ void fill(float* p, float value) { p[threadIdx.x] = value; }
__global__ void nothing() {}
__global__ void __launch_bounds__(64) bounded() {}
__global__ void traps() { __trap(); }
__global__ void staged(float* p)
{
    __shared__ float tile[N];
    tile[threadIdx.x] = p[threadIdx.x];
    __syncthreads();
    p[threadIdx.x] = tile[N - 1 - threadIdx.x];
}
// Takes some milliseconds on hardware, so that the host can see whether a call waited for it.
__global__ void slow(float* p)
{
#ifndef QUICK
    for (int i = 0; i < 20000; ++i) __nanosleep(1000);
#endif
    p[threadIdx.x] = 7;
}

void say(cudaError_t error) { printf(" %s", cudaGetErrorName(error)); fflush(stdout); }
void show(double value) { printf(" %g", value); fflush(stdout); }
void last() { say(cudaGetLastError()); }
void peek(const float* device) { float value = -1; cudaMemcpy(&value, device, 4, cudaMemcpyDeviceToHost); show(value); }

#define CASE(name) if (argc < 2) puts(#name); else if (!strcmp(argv[1], #name))
#define H2H cudaMemcpyHostToHost
#define H2D cudaMemcpyHostToDevice
#define D2H cudaMemcpyDeviceToHost
#define D2D cudaMemcpyDeviceToDevice

int main(int argc, char** argv)
{
    float *h = (float*)calloc(4, BYTES), *g = (float*)calloc(4, BYTES), *d, *e, *pinned, *managed, *p = h;
    float *wild = (float*)0x12345678, *null = NULL, ms;
    size_t pitch;
    cudaStream_t stream, loose;
    cudaEvent_t start, stop;
    h[0] = 1;
    cudaMalloc(&d, BYTES), cudaMalloc(&e, BYTES), cudaMallocHost(&pinned, BYTES), cudaMallocManaged(&managed, BYTES);
    cudaStreamCreate(&stream), cudaStreamCreateWithFlags(&loose, cudaStreamNonBlocking);
    cudaEventCreate(&start), cudaEventCreate(&stop);
    pinned[0] = 3, managed[0] = 4;
    slow<<<1, N>>>(d), fill<<<1, N>>>(d, 2), fill<<<1, N>>>(e, 0), cudaDeviceSynchronize();

    CASE(upload_as_h2h) say(cudaMemcpy(d, h, BYTES, H2H)), peek(d);
    CASE(upload_as_d2h) say(cudaMemcpy(d, h, BYTES, D2H)), peek(d);
    CASE(upload_as_d2d) say(cudaMemcpy(d, h, BYTES, D2D)), peek(d);
    CASE(download_as_h2h) say(cudaMemcpy(h, d, BYTES, H2H)), show(h[0]);
    CASE(download_as_h2d) say(cudaMemcpy(h, d, BYTES, H2D)), show(h[0]);
    CASE(download_as_d2d) say(cudaMemcpy(h, d, BYTES, D2D)), show(h[0]);
    CASE(within_device_as_h2h) say(cudaMemcpy(e, d, BYTES, H2H)), peek(e);
    CASE(within_device_as_h2d) say(cudaMemcpy(e, d, BYTES, H2D)), peek(e);
    CASE(within_device_as_d2h) say(cudaMemcpy(e, d, BYTES, D2H)), peek(e);
    CASE(within_host_as_h2d) say(cudaMemcpy(g, h, BYTES, H2D)), show(g[0]);
    CASE(within_host_as_d2h) say(cudaMemcpy(g, h, BYTES, D2H)), show(g[0]);
    CASE(within_host_as_d2d) say(cudaMemcpy(g, h, BYTES, D2D)), show(g[0]);
    CASE(from_pinned_as_d2h) say(cudaMemcpy(d, pinned, BYTES, D2H)), peek(d);
    CASE(from_pinned_as_d2d) say(cudaMemcpy(d, pinned, BYTES, D2D)), peek(d);
    CASE(to_pinned_as_h2d) say(cudaMemcpy(pinned, d, BYTES, H2D)), cudaDeviceSynchronize(), show(pinned[0]);
    CASE(host_to_pinned_as_h2d) say(cudaMemcpy(pinned, h, BYTES, H2D)), show(pinned[0]);
    CASE(host_to_managed_as_h2h) say(cudaMemcpy(managed, h, BYTES, H2H)), show(managed[0]);
    CASE(host_to_managed_as_d2h) say(cudaMemcpy(managed, h, BYTES, D2H)), show(managed[0]);
    CASE(managed_to_host_as_h2d) say(cudaMemcpy(h, managed, BYTES, H2D)), show(h[0]);
    CASE(async_upload_as_d2h) say(cudaMemcpyAsync(d, h, BYTES, D2H)), peek(d);
    CASE(async_download_as_h2d) say(cudaMemcpyAsync(h, d, BYTES, H2D)), cudaDeviceSynchronize(), show(h[0]);
    CASE(rows_upload_as_d2h) say(cudaMemcpy2D(d, 64, h, 64, 64, 16, D2H)), peek(d);
    CASE(rows_download_as_h2d) say(cudaMemcpy2D(h, 64, d, 64, 64, 16, H2D)), show(h[0]);
    CASE(rows_within_device_as_h2d) say(cudaMemcpy2D(e, 64, d, 64, 64, 16, H2D)), peek(e);
    CASE(unknown_direction) say(cudaMemcpy(d, h, BYTES, (cudaMemcpyKind)7));
    CASE(upload_too_much) say(cudaMemcpy(d, h, BYTES + 4, H2D)), peek(d);
    CASE(download_too_much) say(cudaMemcpy(h, d, 4 * BYTES, D2H)), show(h[0]);
    CASE(download_too_much_for_pinned) cudaMalloc(&p, 2 * BYTES), say(cudaMemcpy(pinned, p, 2 * BYTES, D2H));
    CASE(upload_into_the_padding) cudaMalloc(&p, 100), say(cudaMemcpy(p, h, 104, H2D));
    CASE(upload_from_null) say(cudaMemcpy(d, null, BYTES, H2D));
    CASE(upload_to_null) say(cudaMemcpy(null, h, BYTES, H2D));
    CASE(download_to_null) say(cudaMemcpy(null, d, BYTES, D2H));
    CASE(upload_from_wild) say(cudaMemcpy(d, wild, BYTES, H2D));
    CASE(upload_to_wild) say(cudaMemcpy(wild, h, BYTES, H2D));
    CASE(download_to_wild) say(cudaMemcpy(wild, d, BYTES, D2H));
    CASE(download_from_freed) cudaFree(d), say(cudaMemcpy(h, d, BYTES, D2H));
    CASE(copy_nothing) say(cudaMemcpy(null, null, 0, H2D)), say(cudaMemcpy(h, d, 0, H2D));
    CASE(rows_wider_than_pitch) say(cudaMemcpy2D(d, 32, h, 64, 64, 16, H2D));
    CASE(rows_past_the_end) say(cudaMemcpy2D(d, 128, h, 64, 64, 16, H2D));
    CASE(set_host_memory) say(cudaMemset(h, 0, BYTES)), show(h[0]);
    CASE(set_too_much) say(cudaMemset(d, 0, BYTES + 4)), peek(d);
    CASE(set_rows_wider_than_pitch) say(cudaMemset2D(d, 32, 0, 64, 4));
    CASE(symbol_too_much) say(cudaMemcpyToSymbol(table, h, BYTES + 4));
    CASE(symbol_is_a_pointer) say(cudaMemcpyToSymbol(d, h, BYTES));
    CASE(symbol_is_a_string) say(cudaMemcpyToSymbol("table", h, BYTES));
    CASE(symbol_wrong_direction) say(cudaMemcpyToSymbol(table, h, BYTES, 0, D2H));
    CASE(symbol_in_plain_copy) say(cudaMemcpy(table, h, BYTES, H2D));

    CASE(free_null) say(cudaFree(null)), say(cudaFreeHost(null));
    CASE(free_host_pointer) say(cudaFree(h)), say(cudaFree(&d)), say(cudaDeviceSynchronize()), last(), last();
    CASE(free_twice) say(cudaFree(d)), say(cudaFree(d));
    CASE(free_the_middle) say(cudaFree(d + 4));
    CASE(free_pinned) say(cudaFree(pinned));
    CASE(free_host_of_others) say(cudaFreeHost(d)), say(cudaFreeHost(h)), say(cudaFreeHost(managed));
    CASE(free_after_reset) say(cudaDeviceReset()), say(cudaFree(d));
    CASE(libc_free_of_device_pointer) free(d);
    CASE(allocate_nothing) say(cudaMalloc(&p, 0)), show(p == NULL), say(cudaMallocManaged(&p, 0));
    CASE(allocate_too_much) say(cudaMalloc(&p, (size_t)1 << 50)), show(p == NULL), last();
    CASE(allocate_to_null) say(cudaMalloc((void**)null, BYTES));
    CASE(pitch) say(cudaMallocPitch(&p, &pitch, 64, 16)), show(pitch), cudaMallocPitch(&p, &pitch, 516, 2), show(pitch);
    CASE(register_twice) say(cudaHostRegister(h, BYTES, 0)), say(cudaHostRegister(h, BYTES, 0));
    CASE(unregister_unknown) say(cudaHostUnregister(h));
    CASE(device_pointer_of_pageable) say(cudaHostGetDevicePointer(&p, h, 0));
    CASE(registered_in_kernel)
        cudaHostRegister(h, BYTES, 0), fill<<<1, N>>>(h, 5), say(cudaDeviceSynchronize()), show(h[0]);

    CASE(empty_grid) nothing<<<0, 1>>>(), last(), say(cudaDeviceSynchronize());
    CASE(empty_block) nothing<<<1, dim3(4, 0)>>>(), last();
    CASE(block_too_large)
        nothing<<<1, dim3(33, 32)>>>(), say(cudaDeviceSynchronize()), say(cudaPeekAtLastError()), last(), last();
    CASE(block_too_deep) nothing<<<1, dim3(1, 1, 65)>>>(), last();
    CASE(grid_too_tall) nothing<<<dim3(1, 65536), 1>>>(), last();
    CASE(past_launch_bounds) bounded<<<1, 65>>>(), last();
    CASE(shared_too_much) nothing<<<1, 1, 49152>>>(), last(), nothing<<<1, 1, 49153>>>(), last();
    CASE(shared_too_much_in_all) staged<<<1, N, 49152 - BYTES>>>(d), last(), staged<<<1, N, 49152>>>(d), last();
    CASE(shared_opted_in) say(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536)),
        nothing<<<1, 1, 65536>>>(), last();
    CASE(shared_opted_in_too_much)
        say(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
    CASE(null_in_kernel) fill<<<1, N>>>(null, 1), last(), say(cudaDeviceSynchronize()), last(), last(),
        say(cudaFree(d)), say(cudaMalloc(&p, 4));
    CASE(host_pointer_in_kernel) fill<<<1, N>>>(h, 5), say(cudaMemcpy(g, d, BYTES, D2H)), show(g[0]);
    CASE(misaligned_in_kernel) fill<<<1, 1>>>((float*)((char*)d + 1), 1), say(cudaDeviceSynchronize());
    CASE(trap_in_kernel) traps<<<1, 1>>>(), say(cudaDeviceSynchronize());
    CASE(second_device) say(cudaSetDevice(99)), last();

    CASE(elapsed_unrecorded) say(cudaEventElapsedTime(&ms, start, stop));
    CASE(elapsed_unfinished) cudaEventRecord(start), slow<<<1, N>>>(d), cudaEventRecord(stop),
        say(cudaEventElapsedTime(&ms, start, stop)), last();
    CASE(wait_for_unrecorded) say(cudaEventSynchronize(start)), say(cudaStreamWaitEvent(stream, start));
    CASE(null_event) say(cudaEventRecord(NULL));
    CASE(free_waits) slow<<<1, N>>>(pinned), cudaFree(e), show(pinned[0]);
    CASE(free_of_null_waits) slow<<<1, N>>>(pinned), cudaFree(null), show(pinned[0]);
    CASE(free_host_waits) cudaMallocHost(&p, 4), slow<<<1, N>>>(pinned), cudaFreeHost(p), show(pinned[0]);
    CASE(unregister_waits)
        cudaHostRegister(h, BYTES, 0), slow<<<1, N>>>(pinned), cudaHostUnregister(h), show(pinned[0]);
    CASE(allocate_waits) slow<<<1, N>>>(pinned), cudaMalloc(&p, 4), show(pinned[0]);
    CASE(upload_waits) slow<<<1, N>>>(pinned), cudaMemcpy(d, h, BYTES, H2D), show(pinned[0]);
    CASE(download_waits) slow<<<1, N, 0, stream>>>(pinned), cudaMemcpy(h, d, BYTES, D2H), show(pinned[0]);
    CASE(download_waits_for_loose) slow<<<1, N, 0, loose>>>(pinned), cudaMemcpy(h, d, BYTES, D2H), show(pinned[0]);
    CASE(within_device_waits) slow<<<1, N>>>(pinned), cudaMemcpy(e, d, BYTES, D2D), show(pinned[0]);
    CASE(within_host_waits) slow<<<1, N>>>(pinned), cudaMemcpy(g, h, BYTES, H2H), show(pinned[0]);
    CASE(to_managed_waits) slow<<<1, N>>>(pinned), cudaMemcpy(managed, d, BYTES, D2D), show(pinned[0]);
    CASE(async_upload_waits) slow<<<1, N>>>(pinned), cudaMemcpyAsync(d, h, BYTES, H2D), show(pinned[0]);
    CASE(async_download_waits) slow<<<1, N>>>(d), cudaMemcpyAsync(h, d, BYTES, D2H), show(h[0]);
    CASE(async_download_to_pinned_waits) slow<<<1, N>>>(d), cudaMemcpyAsync(pinned, d, BYTES, D2H), show(pinned[0]);
    CASE(async_from_managed_waits) slow<<<1, N>>>(managed), cudaMemcpyAsync(h, managed, BYTES, D2H), show(h[0]);
    CASE(set_waits) slow<<<1, N>>>(pinned), cudaMemset(d, 0, BYTES), show(pinned[0]);
    CASE(set_of_managed_waits) slow<<<1, N>>>(pinned), cudaMemset(managed, 0, BYTES), show(pinned[0]);
    CASE(set_of_pinned_waits) slow<<<1, N>>>(d), cudaMemset(pinned, 0, BYTES), show(pinned[0]);
    CASE(stream_destroy_waits) slow<<<1, N, 0, stream>>>(pinned), cudaStreamDestroy(stream), show(pinned[0]);
    CASE(default_stream_waits) slow<<<1, N, 0, stream>>>(pinned), cudaStreamSynchronize(0), show(pinned[0]);
    CASE(empty_stream_waits) slow<<<1, N>>>(pinned), cudaStreamSynchronize(stream), show(pinned[0]);
    return 0;
}
