// What CUDA adds to <math.h> for host code.
// Each is a template, so that a student's own function of that name, or std::min, is preferred and does not clash.
#pragma once

#include <math.h>

template <class A, class B> constexpr auto min(A a, B b) -> decltype(a * b) { return b < a || a != a ? b : a; }
template <class A, class B> constexpr auto max(A a, B b) -> decltype(a * b) { return a < b || a != a ? b : a; }

namespace mmgrade {

// Solves erfc(x) = y by bisection.
inline double inverse_erfc(double y)
{
    if (!(0 < y && y < 2)) return y == 0 ? INFINITY : y == 2 ? -INFINITY : NAN;
    double low = -28, high = 28;
    for (int step = 0; step < 100; ++step) (erfc((low + high) / 2) > y ? low : high) = (low + high) / 2;
    return y == 1 ? 0 : low;
}

// Exact at the multiples of a half, as CUDA's is.
inline double sin_pi(double x)
{
    const double turn = remainder(x, 2);
    return sin(M_PI * (fabs(turn) > 0.5 ? copysign(1, turn) - turn : turn));
}

}  // namespace mmgrade

#define MMGRADE_MATH(name, value)                                       \
    template <class = void> double name(double x) { return value; }     \
    template <class = void> float name##f(float x) { return value; }
MMGRADE_MATH(rsqrt, 1 / sqrt((double)x))
MMGRADE_MATH(rcbrt, 1 / cbrt((double)x))
MMGRADE_MATH(sinpi, mmgrade::sin_pi(x))
MMGRADE_MATH(cospi, mmgrade::sin_pi(0.5 - fabs(remainder(x, 2.0))))
MMGRADE_MATH(erfinv, mmgrade::inverse_erfc(1.0 - x))
MMGRADE_MATH(erfcinv, mmgrade::inverse_erfc(x))
MMGRADE_MATH(erfcx, x < 100 ? expl((long double)x * x) * erfcl(x) : (1 - 0.5 / x / x) * M_2_SQRTPI / 2 / x)
MMGRADE_MATH(normcdf, erfc(-x / M_SQRT2) / 2)
MMGRADE_MATH(normcdfinv, -M_SQRT2 * mmgrade::inverse_erfc(2.0 * x))
#undef MMGRADE_MATH

template <class T> void sincospi(double x, T* sine, T* cosine) { *sine = sinpi(x), *cosine = cospi(x); }
template <class = void> void sincospif(float x, float* sine, float* cosine) { sincospi(x, sine, cosine); }
template <class = void> void sincos(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }

#define MMGRADE_MIN_MAX(prefix, T)                                              \
    template <class = void> T prefix##min(T a, T b) { return b < a ? b : a; }   \
    template <class = void> T prefix##max(T a, T b) { return a < b ? b : a; }
MMGRADE_MIN_MAX(u, unsigned)
MMGRADE_MIN_MAX(ll, long long)
MMGRADE_MIN_MAX(ull, unsigned long long)
#undef MMGRADE_MIN_MAX
