// What CUDA adds to <math.h> for host code.
#pragma once

#include <math.h>

// Templates, so that a student's own definition, or std::min, is preferred and does not clash.
template <class A, class B> constexpr auto min(A a, B b) -> decltype(a * b) { return b < a || a != a ? b : a; }
template <class A, class B> constexpr auto max(A a, B b) -> decltype(a * b) { return a < b || a != a ? b : a; }
template <class = void> unsigned umin(unsigned a, unsigned b) { return b < a ? b : a; }
template <class = void> unsigned umax(unsigned a, unsigned b) { return a < b ? b : a; }
template <class = void> float rsqrtf(float x) { return 1 / sqrtf(x); }
template <class = void> double rsqrt(double x) { return 1 / sqrt(x); }
