// The headers whose macros a student's #if may ask about.
#include <cuda_runtime.h>

#include <cuda.h>
#include <float.h>
#include <stdint.h>
