// Precompiled, and read before every .cu file's host side.

// Leaves out std::cyl_bessel_j and its kin. g++ instantiates their helpers anew in every file, which takes longer
// than a student's whole program.
#define _GLIBCXX_BITS_SPECFUN_H

#include <cuda_runtime.h>
