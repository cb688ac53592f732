// Precompiled, and read before every .cu file's host side.
#include <cuda_runtime.h>
