// cuBLAS's first interface, which has no handles, as calls of the present one.
#pragma once

#include "cublas_v2.h"

typedef cublasStatus_t cublasStatus;

namespace mmgrade {

inline cublasHandle_t only_handle;
inline cublasStatus last_status;

inline cublasOperation_t operation(char letter)
{
    letter = toupper(letter);
    return letter == 'N' ? CUBLAS_OP_N : letter == 'T' ? CUBLAS_OP_T : letter == 'C' ? CUBLAS_OP_C : CUBLAS_OP_CONJG;
}

}  // namespace mmgrade

inline cublasStatus cublasInit()
{ return mmgrade::only_handle ? CUBLAS_STATUS_SUCCESS : cublasCreate(&mmgrade::only_handle); }
inline cublasStatus cublasShutdown()
{ return cublasInit(), cublasDestroy(std::exchange(mmgrade::only_handle, nullptr)); }
inline cublasStatus cublasGetError() { return std::exchange(mmgrade::last_status, CUBLAS_STATUS_SUCCESS); }
inline cublasStatus cublasAlloc(int n, int size, void** pointer)
{ return cudaMalloc(pointer, (size_t)n * size) ? CUBLAS_STATUS_ALLOC_FAILED : CUBLAS_STATUS_SUCCESS; }
inline cublasStatus cublasFree(void* pointer)
{ return cudaFree(pointer) ? CUBLAS_STATUS_INTERNAL_ERROR : CUBLAS_STATUS_SUCCESS; }

#define MMGRADE_OLD_GEMM(name, T)                                                                                      \
    inline void name(char opA, char opB, int m, int n, int k, T alpha, const T* a, int lda, const T* b, int ldb,       \
                     T beta, T* c, int ldc)                                                                            \
    {                                                                                                                  \
        cublasInit();                                                                                                  \
        mmgrade::last_status = name(mmgrade::only_handle, mmgrade::operation(opA), mmgrade::operation(opB), m, n, k,   \
                                    &alpha, a, lda, b, ldb, &beta, c, ldc);                                            \
    }
MMGRADE_OLD_GEMM(cublasSgemm, float)
MMGRADE_OLD_GEMM(cublasDgemm, double)
