// Stands in, on the host, for headers that only kernels use, so that `using namespace` still has something to name.
#pragma once

namespace cooperative_groups {}
namespace cuda { namespace std {} }
namespace nvcuda { namespace wmma {} }
