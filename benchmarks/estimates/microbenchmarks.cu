// Measures the figures of a file in grader/performance/gpus/. No kernel here multiplies matrices.
//     nvcc -std=c++20 -O3 -arch=native microbenchmarks.cu -o microbenchmarks && ./microbenchmarks
#include <algorithm>
#include <cstdio>
#include <cuda_fp16.h>
#include <mma.h>
#include <vector>
using namespace nvcuda;

const int TURNS = 2048;
int sms;
double cycles_per_ms;
float *memory, *sink;

// Returns the median milliseconds of a launch.
template <class Launch> double timed(Launch launch)
{
    cudaEvent_t start, end;
    cudaEventCreate(&start), cudaEventCreate(&end);
    std::vector<float> times(7);
    for (float& time : times) {
        cudaEventRecord(start), launch(), cudaEventRecord(end), cudaEventSynchronize(end);
        cudaEventElapsedTime(&time, start, end);
    }
    if (cudaError_t error = cudaGetLastError()) printf("FAILED: %s\n", cudaGetErrorString(error));
    std::sort(times.begin(), times.end());
    return times[3];
}

template <class Launch> double cycles(Launch launch) { return (timed(launch) - 0.005) * cycles_per_ms; }

__global__ void nothing() {}

__global__ void spin(long long length)
{
    for (long long start = clock64(); clock64() - start < length;) {}
}

// Every multiply-add has three different registers, as in real code.
template <class T> __global__ void multiply_adds(T* data)
{
    T a[4], b[8], sums[32];
    for (int i = 0; i < 32; i++) sums[i] = data[i], a[i % 4] = data[32 + i % 4 + threadIdx.x], b[i % 8] = data[40 + i % 8 + threadIdx.x];
#pragma unroll 8
    for (int turn = 0; turn < TURNS; turn++)
        for (int i = 0; i < 32; i++) sums[i] = a[i / 8] * sums[(i + 9) % 32] + b[i % 8];
    for (int i = 0; i < 32; i++) data[4096 + i * 256 + threadIdx.x] = sums[i];
}

template <int WORDS> __device__ float load_shared(unsigned address)
{
    float x, y, z, w;
    if (WORDS == 1) asm volatile("ld.volatile.shared.f32 %0, [%1];" : "=f"(x) : "r"(address));
    if (WORDS == 2) asm volatile("ld.volatile.shared.v2.f32 {%0, %1}, [%2];" : "=f"(x), "=f"(y) : "r"(address));
    if (WORDS == 4) asm volatile("ld.volatile.shared.v4.f32 {%0, %1, %2, %3}, [%4];" : "=f"(x), "=f"(y), "=f"(z), "=f"(w) : "r"(address));
    return x;
}

// Lane i reads element (i / together % distinct) * stride, and does FMAS multiply-adds after each read.
template <int WORDS, int FMAS> __global__ void shared_loads(float* out, int together, int distinct, int stride)
{
    __shared__ __align__(16) float tile[4096];
    unsigned address = __cvta_generic_to_shared(tile + threadIdx.x % 32 / together % distinct * stride * WORDS);
    float sums[16] = {}, factor = out[threadIdx.x];
    for (int turn = 0; turn < TURNS / 4; turn++)
#pragma unroll
        for (int i = 0; i < 16; i++) {
            float value = load_shared<WORDS>(address + 128 * i);
#pragma unroll
            for (int j = 0; j < FMAS; j++) sums[(i * FMAS + j) % 16] += value * factor;
        }
    for (int i = 0; i < 16; i++) out[1024 + i * 256 + threadIdx.x] = sums[i];
}

// The same patterns in global memory, small enough to stay in L1.
template <class T> __global__ void cached_loads(const T* data, float* out, int together, int distinct, int stride, int step)
{
    const T* at = data + threadIdx.x % 32 / together % distinct * stride;
    float sum = 0;
    for (int turn = 0; turn < TURNS / 8; turn++, at += step)
#pragma unroll
        for (int i = 0; i < 8; i++) {
            T value = at[i * 128 / sizeof(T)];
            for (int word = 0; word < sizeof(T) / 4; word++) sum += ((float*)&value)[word];
        }
    out[threadIdx.x] = sum;
}

template <bool ATOMIC> __global__ void stores(float* data, int stride)
{
    float* at = data + (blockIdx.x * 256 + threadIdx.x) * stride % (1 << 22);
    for (int turn = 0; turn < 64; turn++)
        ATOMIC ? (void)atomicAdd(at + turn * 32768, 1.0f) : __stcg(at + turn * 32768, 1.0f);
}

__global__ void stream(const float4* data, float* out, unsigned mask, int turns)
{
    float sum = 0;
#pragma unroll 8
    for (unsigned turn = 0; turn < turns; turn++) {
        float4 value = __ldcg(data + ((turn * gridDim.x + blockIdx.x) * 256 + threadIdx.x & mask));
        sum += value.x + value.y + value.z + value.w;
    }
    out[threadIdx.x] = sum;
}

// A block fetches LOADS words a thread, waits at a barrier, does FMAS multiply-adds, and waits again.
template <int LOADS, int FMAS> __global__ void fetch_then_work(const float* data, float* out, unsigned mask)
{
    __shared__ float tile[LOADS + 1][256];
    float sums[16] = {}, factor = out[threadIdx.x];
#pragma unroll 1
    for (unsigned turn = 0; turn < 512; turn++) {
        for (int i = 0; i < LOADS; i++)
            tile[i][threadIdx.x] = data[((turn * gridDim.x + blockIdx.x) * LOADS + i) * 256 + threadIdx.x & mask];
        __syncthreads();
        float value = tile[turn % (LOADS + 1)][255 - threadIdx.x];
#pragma unroll
        for (int i = 0; i < FMAS; i++) sums[i % 16] += value * factor;
        __syncthreads();
    }
    for (int i = 0; i < 16; i++) out[1024 + i * 256 + threadIdx.x] = sums[i];
}

// Each load's address depends on the one before. The memory holds zeros.
__global__ void chase(const int* data, int* out, int stride)
{
    int at = 0;
    for (int turn = 0; turn < TURNS; turn++) at += stride + data[at];
    *out = at;
}

template <class In, class Stored, class Sum, int K> __global__ void tensor_products(Stored* data)
{
    wmma::fragment<wmma::matrix_a, 16, 16, K, In, wmma::row_major> a;
    wmma::fragment<wmma::matrix_b, 16, 16, K, In, wmma::col_major> b;
    wmma::fragment<wmma::accumulator, 16, 16, K, Sum> sums[4];
    wmma::load_matrix_sync(a, data, 16), wmma::load_matrix_sync(b, data + 256, 16);
    for (int i = 0; i < 4; i++) wmma::fill_fragment(sums[i], i);
    for (int turn = 0; turn < TURNS / 4; turn++)
        for (int i = 0; i < 4; i++) wmma::mma_sync(sums[i], a, b, sums[i]);
    for (int i = 0; i < 4; i++) wmma::store_matrix_sync((Sum*)data + 1024 + 256 * i, sums[i], 16, wmma::mem_row_major);
}

// Prints the cycles of one SM for each of `count` things that each warp does, with 32 warps on every SM.
#define PER_WARP(name, count, kernel, ...) \
    printf("%-58s %8.3f\n", name, cycles([&] { kernel<<<4 * sms, 256>>>(__VA_ARGS__); }) / 32 / (count))

template <int LOADS, int FMAS> void fetches(unsigned mask)
{
    printf("cycles a turn: %d loads over %3u MiB, %3d FMAs; 1, 2, 4, 8 blocks an SM:", LOADS, mask + 1 >> 18, FMAS);
    for (int blocks : {1, 2, 4, 8})
        printf(" %6.0f", cycles([&] { fetch_then_work<LOADS, FMAS><<<blocks * sms, 256>>>(memory, sink, mask); }) / 512);
    printf("\n");
}

int main()
{
    cudaDeviceProp gpu;
    cudaGetDeviceProperties(&gpu, 0);
    sms = gpu.multiProcessorCount;
    cudaMalloc(&memory, 1 << 30), cudaMalloc(&sink, 1 << 26);
    cudaMemset(memory, 0, 1 << 30), cudaMemset(sink, 0, 1 << 26);
    cycles_per_ms = 1e8 / timed([] { spin<<<sms, 32>>>(100000000); });
    printf("%s, %d SMs, %.0f MHz\n", gpu.name, sms, cycles_per_ms / 1000);
    printf("microseconds of an empty launch %.2f\n", 1000 * timed([] { nothing<<<1, 32>>>(); }));
    for (int threads : {32, 256, 1024})
        printf("cycles an empty block of %d threads %.1f\n", threads, cycles([&] { nothing<<<2000 * sms, threads>>>(); }) / 2000);

    PER_WARP("multiply-add, float", 32 * TURNS, multiply_adds, sink);
    PER_WARP("multiply-add, double", 32 * TURNS, multiply_adds, (double*)sink);
    PER_WARP("multiply-add, int", 32 * TURNS, multiply_adds, (int*)sink);
    PER_WARP("multiply-add, half2", 32 * TURNS, multiply_adds, (half2*)sink);
    PER_WARP("1024 tensor multiply-adds, half", TURNS * 4, (tensor_products<half, half, float, 16>), (half*)sink);
    PER_WARP("1024 tensor multiply-adds, tf32", TURNS * 2, (tensor_products<wmma::precision::tf32, float, float, 8>), sink);
    PER_WARP("1024 tensor multiply-adds, int8", TURNS * 4, (tensor_products<signed char, signed char, int, 16>), (signed char*)sink);
    cudaMemset(sink, 0, 1 << 26);

    char name[100];
    const int in_shared[][3] = {{1, 32, 1}, {32, 1, 1}, {16, 2, 1}, {16, 2, 8}, {1, 16, 1}, {1, 16, 2}, {1, 8, 1}, {4, 8, 1}, {8, 4, 1}, {2, 16, 1}, {1, 4, 1}, {1, 32, 8}};
    for (auto [together, distinct, stride] : in_shared) {
#define SHARED(WORDS) \
    sprintf(name, "shared load, %d words, lane / %d %% %d * %d", WORDS, together, distinct, stride); \
    PER_WARP(name, TURNS * 4, (shared_loads<WORDS, 1>), sink, together, distinct, stride)
        SHARED(1); SHARED(2); SHARED(4);
    }
    PER_WARP("shared load and 2 FMAs", TURNS * 4, (shared_loads<1, 2>), sink, 1, 32, 1);
    PER_WARP("shared load and 3 FMAs", TURNS * 4, (shared_loads<1, 3>), sink, 1, 32, 1);
    PER_WARP("shared load and 4 FMAs", TURNS * 4, (shared_loads<1, 4>), sink, 1, 32, 1);
    PER_WARP("shared load and 8 FMAs", TURNS * 4, (shared_loads<1, 8>), sink, 1, 32, 1);
    PER_WARP("shared load of 4 words and 8 FMAs", TURNS * 4, (shared_loads<4, 8>), sink, 1, 32, 1);
    PER_WARP("shared load of 4 words and 16 FMAs", TURNS * 4, (shared_loads<4, 16>), sink, 1, 32, 1);
    PER_WARP("shared load of 4 words and 32 FMAs", TURNS * 4, (shared_loads<4, 32>), sink, 1, 32, 1);

    const int in_global[][3] = {{1, 32, 1}, {32, 1, 1}, {1, 16, 1}, {16, 2, 1024}, {16, 2, 1000}, {8, 4, 1024}, {8, 4, 1032}, {4, 8, 1024}, {4, 8, 1028},
        {1, 16, 1024}, {1, 16, 1025}, {1, 32, 2}, {1, 32, 4}, {1, 32, 8}, {1, 32, 32}, {1, 32, 33}, {1, 32, 900}, {1, 32, 1000}, {1, 32, 1024},
        {1, 32, 1025}, {1, 32, 1200}, {1, 32, 4096}};
    for (auto [together, distinct, stride] : in_global) {
        sprintf(name, "L1 load, 1 word, lane / %d %% %d * %d", together, distinct, stride);
        PER_WARP(name, TURNS, cached_loads, memory, sink, together, distinct, stride, 0);
        sprintf(name, "L1 load, 4 words, lane / %d %% %d * %d", together, distinct, stride);
        PER_WARP(name, TURNS, cached_loads, (float4*)memory, sink, together, distinct, stride, 0);
    }
    for (int stride : {1, 8, 1024}) {
        sprintf(name, "store, lane * %d", stride);
        PER_WARP(name, 64, stores<false>, sink, stride);
        sprintf(name, "atomic add, lane * %d", stride);
        PER_WARP(name, 64, stores<true>, sink, stride);
    }
    cudaMemset(sink, 0, 1 << 26);

    for (unsigned mib : {8, 16, 1024}) {
        double ms = timed([&] { stream<<<8 * sms, 256>>>((float4*)memory, sink, (mib << 16) - 1, 512); });
        printf("GB/s reading %u MiB %.0f\n", mib, 8.0 * sms * 256 * 512 * 16 / ms / 1e6);
    }
    for (int stride : {0, 256})
        printf("cycles of a dependent load, stride %d: %.0f\n", stride, cycles([&] { chase<<<1, 1>>>((int*)memory, (int*)sink, stride); }) / TURNS);
    fetches<0, 16>(0), fetches<0, 256>(0);
    for (unsigned mask : {(1u << 21) - 1, (1u << 26) - 1})
        fetches<2, 16>(mask), fetches<2, 64>(mask), fetches<2, 256>(mask), fetches<8, 16>(mask), fetches<8, 256>(mask), fetches<8, 512>(mask);
}
