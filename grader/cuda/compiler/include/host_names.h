// Stands in, on the host, for headers that only kernels use, so that `using namespace` still has something to name.
#pragma once

#include <cuda_runtime.h>

namespace cooperative_groups {}
namespace nvcuda { namespace wmma {} namespace experimental {} }
