// The part of cuBLAS that we have. To add a call, add a line here and a handler in grader/cuda/runtime/calls/.
#pragma once

#include <stdint.h>

#include "cuda_runtime.h"

#define CUBLAS_V2_H_
#define CUBLAS_API_H_
#define CUBLAS_VER_MAJOR 13
#define CUBLAS_VER_MINOR 0
#define CUBLAS_VER_PATCH 0
#define CUBLAS_VERSION 130000

enum cublasStatus_t {
    CUBLAS_STATUS_SUCCESS, CUBLAS_STATUS_NOT_INITIALIZED, CUBLAS_STATUS_ALLOC_FAILED = 3,
    CUBLAS_STATUS_INVALID_VALUE = 7, CUBLAS_STATUS_ARCH_MISMATCH, CUBLAS_STATUS_MAPPING_ERROR = 11,
    CUBLAS_STATUS_EXECUTION_FAILED = 13, CUBLAS_STATUS_INTERNAL_ERROR, CUBLAS_STATUS_NOT_SUPPORTED,
    CUBLAS_STATUS_LICENSE_ERROR
};
enum cublasOperation_t : int { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C, CUBLAS_OP_HERMITAN = 2, CUBLAS_OP_CONJG };
enum cublasPointerMode_t : int { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE };
enum cublasAtomicsMode_t { CUBLAS_ATOMICS_NOT_ALLOWED, CUBLAS_ATOMICS_ALLOWED };
enum cublasMath_t {
    CUBLAS_DEFAULT_MATH, CUBLAS_TENSOR_OP_MATH, CUBLAS_PEDANTIC_MATH, CUBLAS_TF32_TENSOR_OP_MATH,
    CUBLAS_FP32_EMULATED_BF16X9_MATH, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16
};
enum cublasComputeType_t {
    CUBLAS_COMPUTE_16F = 64, CUBLAS_COMPUTE_16F_PEDANTIC, CUBLAS_COMPUTE_32F = 68, CUBLAS_COMPUTE_32F_PEDANTIC,
    CUBLAS_COMPUTE_64F, CUBLAS_COMPUTE_64F_PEDANTIC, CUBLAS_COMPUTE_32I, CUBLAS_COMPUTE_32I_PEDANTIC,
    CUBLAS_COMPUTE_32F_FAST_16F, CUBLAS_COMPUTE_32F_FAST_16BF, CUBLAS_COMPUTE_32F_FAST_TF32 = 77
};
#define MMGRADE_EIGHT(s, a, b, c, d, e, f, g, h)                                                    \
    CUBLAS_GEMM_ALGO##a##s, CUBLAS_GEMM_ALGO##b##s, CUBLAS_GEMM_ALGO##c##s, CUBLAS_GEMM_ALGO##d##s, \
    CUBLAS_GEMM_ALGO##e##s, CUBLAS_GEMM_ALGO##f##s, CUBLAS_GEMM_ALGO##g##s, CUBLAS_GEMM_ALGO##h##s
enum cublasGemmAlgo_t {
    CUBLAS_GEMM_DFALT = -1, CUBLAS_GEMM_DEFAULT = -1, MMGRADE_EIGHT(, 0, 1, 2, 3, 4, 5, 6, 7),
    MMGRADE_EIGHT(, 8, 9, 10, 11, 12, 13, 14, 15), MMGRADE_EIGHT(, 16, 17, 18, 19, 20, 21, 22, 23),
    CUBLAS_GEMM_DFALT_TENSOR_OP = 99, CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99,
    MMGRADE_EIGHT(_TENSOR_OP, 0, 1, 2, 3, 4, 5, 6, 7), MMGRADE_EIGHT(_TENSOR_OP, 8, 9, 10, 11, 12, 13, 14, 15),
    CUBLAS_GEMM_AUTOTUNE = 999
};
typedef cudaDataType cublasDataType_t;
typedef struct cublasContext* cublasHandle_t;

// NVIDIA's headers for these types are slow to read, so the build adds them only to code that names one.
struct __half;
typedef float2 cuComplex;
typedef double2 cuDoubleComplex;

// As in cuda_runtime_api.h, libraries.cpp defines the macro to give each call its body.
#ifndef MMGRADE_CUBLAS
#define MMGRADE_CUBLAS(...) ;
#endif

extern "C" {

cublasStatus_t cublasCreate(cublasHandle_t* handle) MMGRADE_CUBLAS(handle)
cublasStatus_t cublasDestroy(cublasHandle_t handle) MMGRADE_CUBLAS(handle)
cublasStatus_t cublasGetVersion(cublasHandle_t, int* version) MMGRADE_CUBLAS(version)
cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) MMGRADE_CUBLAS(handle, stream)
cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t* stream) MMGRADE_CUBLAS(handle, stream)
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) MMGRADE_CUBLAS(handle, mode)
cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode) MMGRADE_CUBLAS(handle, mode)
cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode) MMGRADE_CUBLAS(handle, mode)
cublasStatus_t cublasGetPointerMode(cublasHandle_t handle, cublasPointerMode_t* mode) MMGRADE_CUBLAS(handle, mode)
cublasStatus_t cublasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t) MMGRADE_CUBLAS(handle)
cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void*, size_t) MMGRADE_CUBLAS(handle)
const char* cublasGetStatusName(cublasStatus_t status);
const char* cublasGetStatusString(cublasStatus_t status);

// A vector is sent as a matrix of one row.
#define MMGRADE_TRANSFERS(verb, kind)                                                                                  \
    cublasStatus_t cublas##verb##Vector(int n, int size, const void* x, int incx, void* y, int incy)                   \
        MMGRADE_CUBLAS(kind, 1, n, size, x, incx, y, incy)                                                             \
    cublasStatus_t cublas##verb##VectorAsync(int n, int size, const void* x, int incx, void* y, int incy,              \
                                             cudaStream_t stream)                                                      \
        MMGRADE_CUBLAS(kind, 1, n, size, x, incx, y, incy, stream)                                                     \
    cublasStatus_t cublas##verb##Matrix(int m, int n, int size, const void* a, int lda, void* b, int ldb)              \
        MMGRADE_CUBLAS(kind, m, n, size, a, lda, b, ldb)                                                               \
    cublasStatus_t cublas##verb##MatrixAsync(int m, int n, int size, const void* a, int lda, void* b, int ldb,         \
                                             cudaStream_t stream)                                                      \
        MMGRADE_CUBLAS(kind, m, n, size, a, lda, b, ldb, stream)
MMGRADE_TRANSFERS(Set, cudaMemcpyHostToDevice)
MMGRADE_TRANSFERS(Get, cudaMemcpyDeviceToHost)

// Every GEMM is sent as the most general one. `Gemm` in calls/blas.py names the words.
#define MMGRADE_SIDES cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m, int n, int k
#define MMGRADE_GEMM(typeA, typeB, typeC, compute, algorithm, ...)                                                     \
    MMGRADE_CUBLAS(handle, opA, opB, m, n, k, alpha, beta, a, b, c, typeA, typeB, typeC, lda, ldb, ldc, compute,       \
                   algorithm, __VA_ARGS__)
#define MMGRADE_GEMMS(letter, T, type, compute)                                                                        \
    cublasStatus_t cublas##letter##gemm(MMGRADE_SIDES, const T* alpha, const T* a, int lda, const T* b, int ldb,       \
                                        const T* beta, T* c, int ldc) MMGRADE_GEMM(type, type, type, compute, 0, 1)    \
    cublasStatus_t cublas##letter##gemmBatched(MMGRADE_SIDES, const T* alpha, const T* const* a, int lda,              \
                                               const T* const* b, int ldb, const T* beta, T* const* c, int ldc,        \
                                                   int count)                                                          \
        MMGRADE_GEMM(type, type, type, compute, 0, count, 0, 0, 0, true)                                               \
    cublasStatus_t cublas##letter##gemmStridedBatched(MMGRADE_SIDES, const T* alpha, const T* a, int lda,              \
        long long strideA,                                                                                             \
        const T* b, int ldb, long long strideB, const T* beta, T* c, int ldc, long long strideC, int count)            \
        MMGRADE_GEMM(type, type, type, compute, 0, count, strideA, strideB, strideC)
MMGRADE_GEMMS(H, __half, CUDA_R_16F, CUBLAS_COMPUTE_16F)
MMGRADE_GEMMS(S, float, CUDA_R_32F, CUBLAS_COMPUTE_32F)
MMGRADE_GEMMS(D, double, CUDA_R_64F, CUBLAS_COMPUTE_64F)
MMGRADE_GEMMS(C, cuComplex, CUDA_C_32F, CUBLAS_COMPUTE_32F)
MMGRADE_GEMMS(Z, cuDoubleComplex, CUDA_C_64F, CUBLAS_COMPUTE_64F)

cublasStatus_t cublasSgemmEx(MMGRADE_SIDES, const float* alpha, const void* a, cudaDataType typeA, int lda,
                             const void* b, cudaDataType typeB, int ldb, const float* beta, void* c, cudaDataType typeC,
                             int ldc) MMGRADE_GEMM(typeA, typeB, typeC, CUBLAS_COMPUTE_32F, 0, 1)
// Before CUDA 11 `compute` was a cudaDataType, and C++ may still pass one.
cublasStatus_t cublasGemmEx(MMGRADE_SIDES, const void* alpha, const void* a, cudaDataType typeA, int lda, const void* b,
                            cudaDataType typeB, int ldb, const void* beta, void* c, cudaDataType typeC, int ldc,
                            int compute, cublasGemmAlgo_t algorithm)
    MMGRADE_GEMM(typeA, typeB, typeC, compute, algorithm, 1)
cublasStatus_t cublasGemmBatchedEx(MMGRADE_SIDES, const void* alpha, const void* const* a, cudaDataType typeA, int lda,
                                   const void* const* b, cudaDataType typeB, int ldb, const void* beta, void* const* c,
                                   cudaDataType typeC, int ldc, int count, int compute, cublasGemmAlgo_t algorithm)
    MMGRADE_GEMM(typeA, typeB, typeC, compute, algorithm, count, 0, 0, 0, true)
cublasStatus_t cublasGemmStridedBatchedEx(MMGRADE_SIDES, const void* alpha, const void* a, cudaDataType typeA, int lda,
                                          long long strideA, const void* b, cudaDataType typeB, int ldb,
                                          long long strideB, const void* beta, void* c, cudaDataType typeC, int ldc,
                                          long long strideC, int count, int compute, cublasGemmAlgo_t algorithm)
    MMGRADE_GEMM(typeA, typeB, typeC, compute, algorithm, count, strideA, strideB, strideC)

// What programs use to transpose, compare and check.
#define MMGRADE_HELPERS(letter, index, T, type)                                                                        \
    cublasStatus_t cublas##letter##geam(cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m,    \
        int n,                                                                                                         \
        const T* alpha, const T* a, int lda, const T* beta, const T* b, int ldb, T* c, int ldc)                        \
        MMGRADE_CUBLAS(handle, type, opA, opB, m, n, alpha, a, lda, beta, b, ldb, c, ldc)                              \
    cublasStatus_t cublas##letter##gemv(cublasHandle_t handle, cublasOperation_t op, int m, int n, const T* alpha,     \
        const T* a, int lda, const T* x, int incx, const T* beta, T* y, int incy)                                      \
        MMGRADE_CUBLAS(handle, type, op, m, n, alpha, a, lda, x, incx, beta, y, incy)                                  \
    cublasStatus_t cublas##letter##axpy(cublasHandle_t handle, int n, const T* alpha, const T* x, int incx, T* y,      \
        int incy)                                                                                                      \
        MMGRADE_CUBLAS(handle, type, n, x, incx, y, incy, alpha)                                                       \
    cublasStatus_t cublas##letter##copy(cublasHandle_t handle, int n, const T* x, int incx, T* y, int incy)            \
        MMGRADE_CUBLAS(handle, type, n, x, incx, y, incy)                                                              \
    cublasStatus_t cublas##letter##scal(cublasHandle_t handle, int n, const T* alpha, T* x, int incx)                  \
        MMGRADE_CUBLAS(handle, type, n, x, incx, alpha)                                                                \
    cublasStatus_t cublas##letter##dot(cublasHandle_t handle, int n, const T* x, int incx, const T* y, int incy,       \
        T* result)                                                                                                     \
        MMGRADE_CUBLAS(handle, type, n, x, incx, y, incy, result)                                                      \
    cublasStatus_t cublas##letter##nrm2(cublasHandle_t handle, int n, const T* x, int incx, T* result)                 \
        MMGRADE_CUBLAS(handle, type, n, x, incx, result)                                                               \
    cublasStatus_t cublas##letter##asum(cublasHandle_t handle, int n, const T* x, int incx, T* result)                 \
        MMGRADE_CUBLAS(handle, type, n, x, incx, result)                                                               \
    cublasStatus_t cublas##index##amax(cublasHandle_t handle, int n, const T* x, int incx, int* result)                \
        MMGRADE_CUBLAS(handle, type, n, x, incx, result)
MMGRADE_HELPERS(S, Is, float, CUDA_R_32F)
MMGRADE_HELPERS(D, Id, double, CUDA_R_64F)
}

// The names in NVIDIA's library, which some programs spell out.
#define cublasCreate_v2 cublasCreate
#define cublasDestroy_v2 cublasDestroy
#define cublasSetStream_v2 cublasSetStream
#define cublasSgemm_v2 cublasSgemm
#define cublasDgemm_v2 cublasDgemm
