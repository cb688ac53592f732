// The part of libwb that the matrix labs use.
//
//     program -i A.raw,B.raw [-e EXPECTED.raw] [-o OUTPUT.raw] [-t matrix]
#pragma once

#include <cuda.h>
#include <stdint.h>
#include <sys/stat.h>
#include <unistd.h>

// The real header brings these in, and programs rely on that.
#include <algorithm>
#include <cstring>
#include <iostream>
#include <map>
#include <memory>
#include <sstream>
#include <string>
#include <vector>

#include "cuda_runtime.h"
#include "mmgrade_wb.h"

using std::exception;
using std::string;
using std::stringstream;
using std::vector;

template <class... T> std::string wbString(const T&... parts)
{
    std::ostringstream text;
    int in_order[] = {0, (text << parts, 0)...};
    (void)in_order;
    return text.str();
}

// libwb's cudaMalloc clears the memory, and programs that add into their output rely on that without knowing.
inline cudaError_t wbCUDAMalloc(void** pointer, size_t size)
{
    const cudaError_t error = cudaMalloc(pointer, size);
    return error || !size ? error : cudaMemset(*pointer, 0, size);
}
#define cudaMalloc(pointer, size) wbCUDAMalloc((void**)pointer, size)
#define wbCUDAFree cudaFree

template <class T> wbBool wbEqualQ(const T& a, const T& b)
{ return a == b || (std::is_floating_point<T>::value && fabs(a - b) <= 0.2); }
template <class T> wbBool wbEqualQ(const T* a, const T* b, size_t count)
{ return std::equal(a, a + count, b, [](const T& x, const T& y) { return wbEqualQ(x, y); }); }
template <class... T> wbBool wbUnequalQ(const T&... values) { return !wbEqualQ(values...); }

#define wbLog(level, ...) ::mmgrade::wb_log(#level, wbString(__VA_ARGS__).c_str())
#define wbTime_start(kind, ...) ::mmgrade::wb_start(#kind, wbString(__VA_ARGS__).c_str())
#define wbTime_stop(kind, ...) ::mmgrade::wb_stop(#kind, wbString(__VA_ARGS__).c_str())

#define wbLine __LINE__
#define wbFile __FILE__
#define wbFunction __func__
#define wbStmt(statement) statement
#define wbTrue true
#define wbFalse false
#define wbAssert(...)
#define wbAssertMessage(...)
#define wbTodo(...)
#define wbExit() exit(1)
#define wbMalloc(size) malloc(size)
#define wbNew(type) ((type*)malloc(sizeof(type)))
#define wbNewArray(type, count) ((type*)malloc((count) * sizeof(type)))
#define wbRealloc(pointer, size) realloc(pointer, size)
#define wbReallocArray(type, pointer, count) ((type*)realloc(pointer, (count) * sizeof(type)))
#define wbFree(pointer) (free(pointer), pointer = nullptr)
#define wbDelete(pointer) wbFree(pointer)
