// The file and comparison helpers of the CUDA samples, less those for pictures.
#pragma once

#include <assert.h>
#include <math.h>
#include <stdint.h>

// The real header brings these in, and programs rely on that.
#include <algorithm>
#include <iostream>
#include <sstream>
#include <stdexcept>
#include <vector>

#include "helper_string.h"

#ifndef MIN
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#endif
#ifndef MAX
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif

// If *data is null it is allocated. If not, the file must hold exactly *count numbers.
template <class T> bool sdkReadFile(const char* path, T** data, unsigned* count, bool)
{
    std::ifstream file(path);
    if (!file) return perror(path), false;
    std::vector<T> numbers;
    if constexpr (std::is_arithmetic<T>::value)  // the real one compiles for any type
        for (double number; file >> number;) numbers.push_back((T)number);
    if (!*data) *data = (T*)calloc(numbers.size() + 1, sizeof(T)), *count = numbers.size();
    if (numbers.size() != *count) {
        fprintf(stderr, "%s: expected %u numbers and found %zu\n", path, *count, numbers.size());
        return false;
    }
    std::copy(numbers.begin(), numbers.end(), *data);
    return true;
}

template <class T, class S>
bool sdkWriteFile(const char* path, const T* data, unsigned count, S epsilon, bool, bool append = false)
{
    std::ofstream file(path, append ? std::ios::app : std::ios::out);
    file << "# " << epsilon << '\n';
    for (unsigned i = 0; i < count; ++i) file << data[i] << ' ';
    return bool(file << std::endl);
}

template <class T, class S> bool compareData(const T* expected, const T* data, unsigned count, S epsilon, float share)
{
    unsigned wrong = 0;
    for (unsigned i = 0; i < count; ++i) wrong += !(fabs((double)expected[i] - (double)data[i]) <= epsilon);
    return wrong == 0 || wrong < share * count;
}

template <class T, class S>
bool compareDataAsFloatThreshold(const T* expected, const T* data, unsigned count, S epsilon, float share)
{ return compareData(expected, data, count, fmax(epsilon, 1e-3), share); }

inline bool sdkCompareL2fe(const float* expected, const float* data, unsigned count, float epsilon)
{
    double error = 0, norm = 0;
    for (unsigned i = 0; i < count; ++i) error += pow(expected[i] - data[i], 2), norm += pow(expected[i], 2);
    return error < (double)epsilon * epsilon * norm;
}
