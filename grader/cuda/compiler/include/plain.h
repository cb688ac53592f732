// Precompiled, and read before every .cu file's host side.

// Leaves out std::cyl_bessel_j and its kin. g++ instantiates their helpers anew in every file, which takes longer
// than a student's whole program.
#include <bits/c++config.h>
#undef _GLIBCXX_USE_STD_SPEC_FUNCS
#define _GLIBCXX_USE_STD_SPEC_FUNCS 0

#include <cuda_runtime.h>
