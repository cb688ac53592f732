// The part of namespace std that kernels use. Read only when device code names the namespace.
namespace std {

using ::int8_t; using ::int16_t; using ::int32_t; using ::int64_t; using ::intptr_t; using ::ptrdiff_t;
using ::uint8_t; using ::uint16_t; using ::uint32_t; using ::uint64_t; using ::uintptr_t; using ::size_t;
using ::abs; using ::fabs; using ::fabsf; using ::fma; using ::fmaf; using ::fmin; using ::fmax; using ::fmod;
using ::ceil; using ::ceilf; using ::floor; using ::floorf; using ::round; using ::trunc; using ::copysign;
using ::sqrt; using ::sqrtf; using ::pow; using ::exp; using ::exp2; using ::log; using ::log2; using ::log10;
using ::sin; using ::cos; using ::tan; using ::tanh; using ::atan2; using ::isnan; using ::isinf; using ::isfinite;
using ::printf; using ::memcpy; using ::memset;

template <class T> __device__ constexpr const T& min(const T& a, const T& b) { return b < a ? b : a; }
template <class T> __device__ constexpr const T& max(const T& a, const T& b) { return a < b ? b : a; }

template <class A, class B> struct is_same { static constexpr bool value = false; };
template <class A> struct is_same<A, A> { static constexpr bool value = true; };
template <class A, class B> constexpr bool is_same_v = is_same<A, B>::value;

template <class T> struct numeric_limits;
#define MMGRADE_LIMITS(T, LOWEST, MIN, MAX, EPSILON, ENDLESS)             \
    template <> struct numeric_limits<T> {                                \
        __device__ static constexpr T lowest() { return LOWEST; }         \
        __device__ static constexpr T min() { return MIN; }               \
        __device__ static constexpr T max() { return MAX; }               \
        __device__ static constexpr T epsilon() { return EPSILON; }       \
        __device__ static T infinity() { return ENDLESS; }                \
    };
MMGRADE_LIMITS(int, INT_MIN, INT_MIN, INT_MAX, 0, 0)
MMGRADE_LIMITS(unsigned, 0, 0, UINT_MAX, 0, 0)
MMGRADE_LIMITS(float, -FLT_MAX, FLT_MIN, FLT_MAX, FLT_EPSILON, INFINITY)
MMGRADE_LIMITS(double, -DBL_MAX, DBL_MIN, DBL_MAX, DBL_EPSILON, HUGE_VAL)

}  // namespace std
