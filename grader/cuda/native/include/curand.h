// cuRAND's generators, as host code calls them. grader/cuda/runtime/calls/curand.py draws the numbers.
#pragma once

#include "cuda_runtime.h"

#define CURAND_H_

typedef enum curandStatus {
    CURAND_STATUS_SUCCESS, CURAND_STATUS_VERSION_MISMATCH = 100, CURAND_STATUS_NOT_INITIALIZED,
    CURAND_STATUS_ALLOCATION_FAILED, CURAND_STATUS_TYPE_ERROR, CURAND_STATUS_OUT_OF_RANGE,
    CURAND_STATUS_LENGTH_NOT_MULTIPLE, CURAND_STATUS_DOUBLE_PRECISION_REQUIRED, CURAND_STATUS_LAUNCH_FAILURE = 201,
    CURAND_STATUS_PREEXISTING_FAILURE, CURAND_STATUS_INITIALIZATION_FAILED, CURAND_STATUS_ARCH_MISMATCH,
    CURAND_STATUS_INTERNAL_ERROR = 999
} curandStatus_t;
typedef enum curandRngType {
    CURAND_RNG_PSEUDO_DEFAULT = 100, CURAND_RNG_PSEUDO_XORWOW, CURAND_RNG_PSEUDO_MRG32K3A = 121,
    CURAND_RNG_PSEUDO_MTGP32 = 141, CURAND_RNG_PSEUDO_MT19937, CURAND_RNG_PSEUDO_PHILOX4_32_10 = 161
} curandRngType_t;
typedef struct curandGenerator_st* curandGenerator_t;

// As in cuda_runtime_api.h, libraries.cpp defines the macro to give each call its body.
#ifndef MMGRADE_CURAND
#define MMGRADE_CURAND(...) ;
#endif

extern "C" {

curandStatus_t curandCreateGenerator(curandGenerator_t* made, curandRngType_t type) MMGRADE_CURAND(made, type, false)
curandStatus_t curandCreateGeneratorHost(curandGenerator_t* made, curandRngType_t type) MMGRADE_CURAND(made, type, true)
curandStatus_t curandDestroyGenerator(curandGenerator_t generator) MMGRADE_CURAND(generator)
curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream) MMGRADE_CURAND(generator, stream)
curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator, unsigned long long seed)
    MMGRADE_CURAND(generator, seed)
curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset)
    MMGRADE_CURAND(generator, offset)
curandStatus_t curandGenerate(curandGenerator_t generator, unsigned* to, size_t n)
    MMGRADE_CURAND(generator, CUDA_R_32U, to, n)
curandStatus_t curandGenerateUniform(curandGenerator_t generator, float* to, size_t n)
    MMGRADE_CURAND(generator, CUDA_R_32F, to, n)
curandStatus_t curandGenerateUniformDouble(curandGenerator_t generator, double* to, size_t n)
    MMGRADE_CURAND(generator, CUDA_R_64F, to, n)
curandStatus_t curandGenerateNormal(curandGenerator_t generator, float* to, size_t n, float mean, float deviation)
    MMGRADE_CURAND(generator, CUDA_R_32F, to, n, &mean, &deviation)
curandStatus_t curandGenerateNormalDouble(curandGenerator_t generator, double* to, size_t n, double mean,
                                          double deviation)
    MMGRADE_CURAND(generator, CUDA_R_64F, to, n, &mean, &deviation)
}
