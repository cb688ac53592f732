// A kernel for each part of CUDA C. Each runs as one block of 64 threads; test_features.py says what it must store.
#include <cuda_fp16.h>
#define KERNEL(name) extern "C" __global__ void name(int* out, int one)
#define T ((int)threadIdx.x)

KERNEL(narrow_integers) {
    __shared__ signed char bytes[64];
    __shared__ unsigned short shorts[64];
    bytes[T] = -T * one;
    shorts[T] = 65500 + T;
    __syncthreads();
    out[T] = bytes[63 - T] + shorts[63 - T];
}

KERNEL(wide_integers) {
    out[T] = __umul64hi(~0ull * one, 3 * T + 1) + (int)((-1000000007LL * T * T) % 1000);
}

KERNEL(carry_chain) {
    unsigned low, high, borrowed;
    asm("add.cc.u32 %0, %2, 0xFFFFFFE0; addc.u32 %1, 10, 0;" : "=r"(low), "=r"(high) : "r"(T));
    asm("{ .reg .u32 t; sub.cc.u32 t, %1, 5; subc.u32 %0, 100, 0; }" : "=r"(borrowed) : "r"(T));
    out[T] = high + borrowed;
}

KERNEL(guarded_instruction) {
    int value = -1;
    asm("{ .reg .pred p; setp.lt.s32 p, %1, 10; @p mov.s32 %0, %1; }" : "+r"(value) : "r"(T));
    out[T] = value;
}

KERNEL(doubles) { out[T] = __double2hiint(T * 0.5 * one) + (int)sqrt((double)T * T); }

KERNEL(halves) {
    __half2 pair = __floats2half2_rn(T, 0.5f * one);
    pair = __hfma2(pair, __float2half2_rn(2.0f), pair);
    out[T] = __low2float(pair) + 2 * __high2float(pair) + (float)hsqrt(__int2half_rn(16 * one));
}

KERNEL(maths) {
    float x = T * one;
    out[T] = lroundf(100 * (sinf(x * 1e6f) * sinf(x * 1e6f) + powf(cosf(x * 1e6f), 2)) + expf(logf(x + 1)))
           + llround(10 * tan(atan((double)x)) + fmod((double)x, 8.0));
}

KERNEL(local_array) {
    int squares[8], cubes[8];
    for (int i = 0; i < 8; i++) squares[i] = i * i * one, cubes[i] = i * i * i;
    out[T] = squares[T % 8] + cubes[T / 8];
}

KERNEL(dynamic_shared) {
    extern __shared__ int cells[];
    cells[T] = T;
    __syncthreads();
    out[T] = cells[(T + one) % 64];
}

__constant__ float weights[4] = {0.5f, 1.5f, -2, 4};
__device__ short table[4] = {-1, 2, -3};
__device__ short* middle = &table[2];
KERNEL(module_variables) { out[T] = 2 * weights[T % 4] + table[T % 4] + *middle; }

__device__ __noinline__ int peek(const int* anywhere) { return *anywhere + 1000 * __isShared(anywhere); }
KERNEL(generic_addresses) {
    __shared__ int shared[64];
    int local = 100;
    shared[T] = 200;
    out[T] = 300;
    out[T] = peek(T % 3 == 0 ? &local : T % 3 == 1 ? &shared[T] : &out[T]);
}

__device__ __noinline__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
KERNEL(recursion) { out[T] = fibonacci(T % 7); }

struct Padded { char tag; double value; short items[3]; };
__device__ __noinline__ Padded bumped(Padded p, int i) { p.items[i] += p.tag; p.value *= 2; return p; }
KERNEL(struct_by_value) {
    Padded p;
    p.tag = -T; p.value = T; p.items[0] = 1; p.items[1] = 2; p.items[2] = 3;
    p = bumped(p, T % 3);
    out[T] = p.value + p.items[0];
}

__device__ __noinline__ int doubled(int x) { return 2 * x; }
__device__ __noinline__ int negated(int x) { return -x; }
__device__ int (*functions[2])(int) = {doubled, negated};
struct Shape { __device__ virtual int sides() const { return 0; } };
struct Square : Shape { __device__ int sides() const override { return 4; } };
KERNEL(function_pointers) {
    Shape shape;
    Square square;
    out[T] = functions[T % 2](T) + (T < 32 * one ? &shape : &square)->sides();
}

KERNEL(branch_table) {
    int value;
    asm("{ targets: .branchtargets A, B, C; brx.idx %1, targets;"
        "A: mov.s32 %0, 7; bra END; B: mov.s32 %0, 8; bra END; C: mov.s32 %0, 9; END: }" : "=r"(value) : "r"(T % 3));
    switch (T % 4) {
        case 0: value += 10;
        case 1: value *= 2; break;
        case 3: value = one;
    }
    out[T] = value;
}

KERNEL(atomics) {
    __shared__ int sum, most, bits;
    __shared__ unsigned ticket;
    __shared__ double real;
    if (T == 0) sum = most = bits = ticket = real = 0;
    __syncthreads();
    atomicAdd(&sum, T); atomicMax(&most, 50 - T); atomicOr(&bits, 1 << T % 3); atomicInc(&ticket, 9);
    atomicAdd(&real, 0.5);
    __syncthreads();
    out[T] = sum + most + bits + ticket + real;
}

KERNEL(compare_and_swap_loop) {
    __shared__ int total;
    if (T == 0) total = 0;
    __syncthreads();
    for (int seen = total, expected = -1; seen != expected;) seen = atomicCAS(&total, expected = seen, seen + T);
    __syncthreads();
    out[T] = total;
}

KERNEL(lock) {
    __shared__ int held;
    __shared__ volatile int total;
    if (T == 0) held = total = 0;
    __syncthreads();
    while (atomicCAS(&held, 0, 1)) {}
    __threadfence_block();
    total = total + one;
    __threadfence_block();
    atomicExch(&held, 0);
    __syncthreads();
    out[T] = total;
}

KERNEL(spin_wait) {
    __shared__ volatile int ready, message;
    if (T == 0) ready = 0;
    __syncthreads();
    if (T < 32) while (!ready) {}
    if (T == 63) { message = 42 * one; __threadfence_block(); ready = 1; }
    out[T] = T < 32 ? message : 0;
}

KERNEL(shuffles) {
    int sum = T;
    for (int step = 16; step; step /= 2) sum += __shfl_xor_sync(~0u, sum, step);
    out[T] = sum + __shfl_up_sync(~0u, T, 2, 8) + __shfl_down_sync(~0u, T, 3) + __shfl_sync(~0u, T, 17, 16);
}

KERNEL(votes) {
    unsigned odd = __ballot_sync(~0u, T & one);
    out[T] = __popc(odd) + __any_sync(~0u, T == 40) + 2 * __all_sync(~0u, T < 50)
           + __popc(__match_any_sync(~0u, T / 4)) + (__activemask() >> T % 32 & 1);
}

KERNEL(block_votes) { out[T] = __syncthreads_count(T < 9) + 100 * __syncthreads_and(T) + 200 * __syncthreads_or(T); }

KERNEL(warp_barrier_in_both_arms) {
    __shared__ int cells[64];
    if (T & one) { cells[T] = T; __syncwarp(); out[T] = cells[T - 1]; }
    else { cells[T] = -T; __syncwarp(); out[T] = 2 * cells[T + 1]; }
}

KERNEL(printing) {
    if (T == 3) printf("%d|%5.2f|%-4s|%c|%lld|%u|%#x|%e|%%\n", -T, 1.5f, "ab", 'z', 1LL << 40, -one, 255, 1e10);
}
