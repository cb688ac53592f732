// What the error checks of cutil.h and of the samples' helpers share.
#pragma once

#include "cuda_runtime.h"

namespace mmgrade {

// Prints a failure, and says whether there was one.
bool complain(cudaError_t error, const char* what, const char* file, int line);

}  // namespace mmgrade

#define MMGRADE_OR_EXIT(error, what) \
    (::mmgrade::complain(error, what, __FILE__, __LINE__) ? exit(EXIT_FAILURE) : (void)0)
