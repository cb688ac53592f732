// The part of namespace std that kernels often use. Read only when device code names the namespace.
namespace std {

using ::int8_t; using ::int16_t; using ::int32_t; using ::int64_t; using ::intptr_t; using ::ptrdiff_t;
using ::uint8_t; using ::uint16_t; using ::uint32_t; using ::uint64_t; using ::uintptr_t; using ::size_t;
using ::abs; using ::labs; using ::llabs; using ::fabsf; using ::fmaf; using ::ceilf; using ::floorf; using ::sqrtf;
using ::powf; using ::expf; using ::logf; using ::fminf; using ::fmaxf; using ::roundf;
using ::isnan; using ::isinf; using ::isfinite; using ::signbit; using ::ldexp; using ::frexp; using ::modf;
using ::lround; using ::llround; using ::lrint; using ::llrint;
using ::printf; using ::memcpy; using ::memset; using ::malloc; using ::free;

template <class T> __device__ constexpr const T& min(const T& a, const T& b) { return b < a ? b : a; }
template <class T> __device__ constexpr const T& max(const T& a, const T& b) { return a < b ? b : a; }
template <class T> __device__ constexpr const T& clamp(const T& x, const T& low, const T& high)
{ return x < low ? low : high < x ? high : x; }

template <class A, class B> struct is_same { static constexpr bool value = false; };
template <class A> struct is_same<A, A> { static constexpr bool value = true; };
template <class A, class B> constexpr bool is_same_v = is_same<A, B>::value;

// A kernel cannot use these, but it may be given a struct that holds one. Each has the size that it has on the host.
template <class T> class vector { void* unusable[3]; };
template <class T> class shared_ptr { void* unusable[2]; };
template <class T> class unique_ptr { void* unusable[1]; };
class string { void* unusable[4]; };

}  // namespace std
