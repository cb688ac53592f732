// Stands in, on the host, for headers that only kernels use, so that `using namespace` still has something to name.
#pragma once

#include <cuda_fp16.h>

// NVIDIA's cuComplex.h would define the vector types a second time.
#define __VECTOR_TYPES_H__

namespace cooperative_groups {}
namespace cuda { namespace std {} }
namespace nvcuda { namespace wmma {} }
