// Declared and never defined: a function for both sides may name them, and host code that uses them does not link.
#pragma once

#include "vector_types.h"

extern const uint3 threadIdx, blockIdx;
extern const dim3 blockDim, gridDim;
extern const int warpSize;
