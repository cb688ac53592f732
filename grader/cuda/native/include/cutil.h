// The utility library of the CUDA SDK up to version 4, which the course's first skeleton uses.
#pragma once

#include "mmgrade_checks.h"

enum CUTBoolean { CUTFalse, CUTTrue };

extern "C" {

// If *data is null it is allocated. If not, the file must hold exactly *count numbers.
CUTBoolean cutReadFilef(const char* path, float** data, unsigned* count, bool verbose = false);
CUTBoolean cutReadFiled(const char* path, double** data, unsigned* count, bool verbose = false);
CUTBoolean cutReadFilei(const char* path, int** data, unsigned* count, bool verbose = false);
CUTBoolean cutReadFileui(const char* path, unsigned** data, unsigned* count, bool verbose = false);
CUTBoolean cutWriteFilef(const char* path, const float* data, unsigned count, float epsilon, bool verbose = false);
CUTBoolean cutWriteFiled(const char* path, const double* data, unsigned count, double epsilon, bool verbose = false);
CUTBoolean cutWriteFilei(const char* path, const int* data, unsigned count, bool verbose = false);
CUTBoolean cutWriteFileui(const char* path, const unsigned* data, unsigned count, bool verbose = false);
char* cutFindFilePath(const char* name, const char* program);
void cutFree(void* data);

CUTBoolean cutComparef(const float* expected, const float* data, unsigned count);
CUTBoolean cutComparei(const int* expected, const int* data, unsigned count);
CUTBoolean cutComparefe(const float* expected, const float* data, unsigned count, float epsilon);
CUTBoolean cutComparefet(const float* expected, const float* data, unsigned count, float epsilon, float share);
CUTBoolean cutCompareL2fe(const float* expected, const float* data, unsigned count, float epsilon);

// In milliseconds.
CUTBoolean cutCreateTimer(unsigned* timer);
CUTBoolean cutDeleteTimer(unsigned timer);
CUTBoolean cutStartTimer(unsigned timer);
CUTBoolean cutStopTimer(unsigned timer);
CUTBoolean cutResetTimer(unsigned timer);
float cutGetTimerValue(unsigned timer);
float cutGetAverageTimerValue(unsigned timer);

// Options are spelled -name, --name or --name=value.
CUTBoolean cutCheckCmdLineFlag(int argc, const char** argv, const char* name);
CUTBoolean cutGetCmdLineArgumenti(int argc, const char** argv, const char* name, int* value);
CUTBoolean cutGetCmdLineArgumentf(int argc, const char** argv, const char* name, float* value);
CUTBoolean cutGetCmdLineArgumentstr(int argc, const char** argv, const char* name, char** value);
}

// Some releases of these ignored a failure and others exited. We print it and go on, so code written for either runs.
#define CUDA_SAFE_CALL(call) { ::mmgrade::complain(call, #call, __FILE__, __LINE__); }
#define CUDA_SAFE_CALL_NO_SYNC(call) CUDA_SAFE_CALL(call)
#define CUDA_SAFE_THREAD_SYNC() CUDA_SAFE_CALL(cudaThreadSynchronize())
#define CUT_CHECK_ERROR(...) { ::mmgrade::complain(cudaGetLastError(), (__VA_ARGS__ + 0), __FILE__, __LINE__); }
#define CUT_SAFE_CALL(call) { if (!(call)) fprintf(stderr, "%s:%d: %s failed\n", __FILE__, __LINE__, #call); }
#define CUT_SAFE_MALLOC(call) CUT_SAFE_CALL(call)
#define CUT_CONDITION(condition) CUT_SAFE_CALL(condition)
#define CUT_BANK_CHECKER(array, index) array[index]
#define CUT_DEVICE_INIT(...) {}
#define CUT_CHECK_DEVICE(...) {}
#define CUT_EXIT(...) exit(EXIT_SUCCESS);
