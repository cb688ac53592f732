// cuRAND's generators for kernels, which both compilers read. All of them are SplitMix64 here.
#ifndef CURAND_KERNEL_H_
#define CURAND_KERNEL_H_

#ifndef __CUDACC_RTC__
#include "curand.h"
#endif

typedef struct curandStateXORWOW { unsigned long long counter; } curandState, curandState_t, curandStateXORWOW_t;
typedef struct curandStatePhilox4_32_10 : curandState {} curandStatePhilox4_32_10_t;
typedef struct curandStateMRG32k3a : curandState {} curandStateMRG32k3a_t;

inline __device__ unsigned long long mmgrade_draw(curandState* state, unsigned long long steps = 1)
{
    unsigned long long bits = state->counter += steps * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

inline __device__ void curand_init(unsigned long long seed, unsigned long long sequence, unsigned long long offset,
                                   curandState* state)
{
    state->counter = seed;
    state->counter = mmgrade_draw(state, sequence + 1);
    mmgrade_draw(state, offset);
}

inline __device__ unsigned curand(curandState* state) { return mmgrade_draw(state) >> 32; }
inline __device__ float curand_uniform(curandState* state) { return ((curand(state) >> 8) + 1) * 0x1p-24f; }
inline __device__ double curand_uniform_double(curandState* state)
{ return ((mmgrade_draw(state) >> 11) + 1) * 0x1p-53; }
inline __device__ float curand_normal(curandState* state)
{
    const float radius = sqrtf(-2 * logf(curand_uniform(state)));
    return radius * cospif(2 * curand_uniform(state));
}
inline __device__ double curand_normal_double(curandState* state) { return curand_normal(state); }

#endif
