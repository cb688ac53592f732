// The file and comparison helpers of the CUDA samples. Programs rely on it for the standard headers too.
#pragma once

#include <algorithm>
#include <iostream>
#include <vector>

#include "helper_string.h"
#include "helper_timer.h"

namespace mmgrade {
inline bool read_file(const char* path, float** data, unsigned* count) { return cutReadFilef(path, data, count); }
inline bool read_file(const char* path, int** data, unsigned* count) { return cutReadFilei(path, data, count); }
}  // namespace mmgrade

template <class T> bool sdkReadFile(const char* path, T** data, unsigned* count, bool)
{ return mmgrade::read_file(path, data, count); }
template <class T, class S> bool sdkWriteFile(const char* path, const T* data, unsigned count, S epsilon, bool verbose)
{ return cutWriteFilef(path, data, count, epsilon, verbose); }

inline bool sdkCompareL2fe(const float* expected, const float* data, unsigned count, float epsilon)
{ return cutCompareL2fe(expected, data, count, epsilon); }

template <class T, class S> bool compareData(const T* expected, const T* data, unsigned count, S epsilon, float share)
{
    unsigned wrong = 0;
    for (unsigned i = 0; i < count; ++i) wrong += !(fabs((double)expected[i] - (double)data[i]) <= epsilon);
    return wrong == 0 || wrong < share * count;
}
