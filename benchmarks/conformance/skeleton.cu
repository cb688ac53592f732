// The frame of every generated kernel. grammar.yaml fills the names in double angle brackets.
typedef long long i64;
typedef unsigned long long u64;
typedef unsigned u32;
#define SMALL static __device__ __forceinline__

const int POOL = 256, SLOTS = 16, ROUGH = 4, MOST_THREADS = 128;
const u32 ALL = 0xffffffff;

struct Inputs { u64 integers[POOL]; double doubles[POOL]; float floats[POOL]; };
struct Totals { u64 wide[4]; double real; int narrow[9]; float single; };  // 80 bytes
struct Mixed { char c; double d; short s; float f[3]; };

__constant__ int primes[8] = {2, -3, 5, -7, 11, -13, 17, 2147483647};
__device__ float weights[4] = {0.1f, -2.5f, 1e-40f, 3e38f};

// What C++ leaves undefined is steered round, and so are the sign and payload of a NaN, which CUDA leaves open.
template <class T> SMALL T divisor(T x) { return x == 0 || x == T(-1) ? T(7) : x; }
template <class T> SMALL T number(T x) { return x == x ? x : T(1.5); }
template <class T> SMALL T within(T x, T limit) { return fabs(x) < limit ? x : limit / 3; }
SMALL u32 bits(u64 x) { return u32(x) + 0x9e3779b1u * u32(x >> 32); }
SMALL u32 bits(i64 x) { return bits(u64(x)); }
SMALL u32 bits(u32 x) { return x; }
SMALL u32 bits(int x) { return x; }
SMALL u32 bits(float x) { return x == x ? __float_as_uint(x) : 1; }
SMALL u32 bits(double x) { return x == x ? bits(__double_as_longlong(x)) : 1; }

// Halves, by the instructions that cuda_fp16.h uses. That header would take most of the time to compile.
typedef unsigned short half;
SMALL half to_half(float x) { half h; asm("cvt.rn.f16.f32 %0, %1;" : "=h"(h) : "f"(x)); return h; }
SMALL float from_half(half h) { float x; asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(h)); return x; }
SMALL half half_add(half a, half b) { asm("add.rn.f16 %0, %0, %1;" : "+h"(a) : "h"(b)); return a; }
SMALL half half_fma(half a, half b, half c) { asm("fma.rn.f16 %0, %0, %1, %2;" : "+h"(a) : "h"(b), "h"(c)); return a; }
SMALL u32 pair_mul(u32 a, u32 b) { asm("mul.rn.f16x2 %0, %0, %1;" : "+r"(a) : "r"(b)); return a; }

#define PICK(pool, k) in->pool[(id * (2 * (k) + 1) + (k)) % POOL]
#define VARIABLES                                                                    \
    int i = 0, s0 = PICK(integers, 1), s1 = PICK(integers, 2);                       \
    u32 u0 = PICK(integers, 3), u1 = PICK(integers, 4), seen[SLOTS] = {};            \
    i64 l0 = PICK(integers, 5);                                                      \
    u64 w0 = PICK(integers, 6);                                                      \
    float f0 = PICK(floats, 7), f1 = PICK(floats, 8), reals[4] = {f0, 1, f1, -2};    \
    double d0 = PICK(doubles, 9);                                                    \
    short shorts[6] = {short(s0), -1, short(u0), 3, short(s1), 5};
// Every value that is assigned reaches the output.
#define SET(slot, target, ...) { auto value = (__VA_ARGS__); seen[slot] = seen[slot] * 33 + bits(target = value); }

__device__ __noinline__ u32 descend(u32 x, int depth) { return depth ? descend(x * 5 + 1, depth - 1) * x ^ depth : x; }

__device__ __noinline__ Mixed reshape(Mixed m, float* through, const Inputs* in, int id) {
    VARIABLES
    s0 = m.c, s1 = m.s, d0 = m.d, f0 = m.f[id % 3], f1 = *through;
    <<block>>
    *through = f0;
    for (int k = 1; k < SLOTS; k++) seen[0] += seen[k];
    return {char(seen[0] >> 16), d0, short(seen[0]), {f1, m.f[0], reals[1]}};
}

extern "C" __global__ void generated(const Inputs* in, u32* exact, double* rough, Totals* totals) {
    const int threads = blockDim.x * blockDim.y * blockDim.z, block = blockIdx.y * gridDim.x + blockIdx.x;
    const int t = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x, id = block * threads + t;
    __shared__ __align__(16) float tile[MOST_THREADS];
    __shared__ signed char bytes[MOST_THREADS];
    __shared__ u32 counters[4];
    extern __shared__ double dynamic[];
    u32* mine = exact + id * SLOTS;
    VARIABLES

    <<together>>
    <<statement>>
    <<effect>>
    <<together>>
    <<statement>>
    <<statement>>
    <<effect>>
    <<together>>
    <<statement>>

    // Approximate functions come last and feed nothing, so their error cannot loosen the check of the rest.
    <<approximations>>
    for (int k = 0; k < SLOTS; k += 4) {
        *(uint4*)(mine + k) = {seen[k], seen[k + 1], seen[k + 2], seen[k + 3]};
    }
}
