// CUDA's keywords mean nothing to the host compiler. The build defines them first where it needs to see them.
#pragma once

#ifndef __global__
#define __global__
#endif
#ifndef __device__
#define __device__
#endif
#ifndef __host__
#define __host__
#endif
#ifndef __shared__
#define __shared__
#endif
#ifndef __constant__
#define __constant__
#endif
#ifndef __managed__
#define __managed__
#endif
#ifndef __grid_constant__
#define __grid_constant__
#endif
#ifndef __launch_bounds__
#define __launch_bounds__(...)
#endif
#ifndef __forceinline__
#define __forceinline__ inline
#endif
#ifndef __align__
#define __align__(bytes) __attribute__((aligned(bytes)))
#endif
// The C++ library spells an attribute this way, and an empty attribute is still valid.
#ifndef __noinline__
#define __noinline__
#endif
