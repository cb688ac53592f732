// NVRTC has no standard headers. This gives kernels the types and functions that they take from them under nvcc.
// It is read at every compile, so it stays small. device/headers.py adds the macros that the code names.
#ifndef _CUDA_STD_CSTDINT  // which has its own
#define MMGRADE_INTEGERS(kind, bits, T) typedef signed T int##kind##bits##_t; typedef unsigned T uint##kind##bits##_t;
MMGRADE_INTEGERS(, 8, char) MMGRADE_INTEGERS(_least, 8, char) MMGRADE_INTEGERS(_fast, 8, char)
MMGRADE_INTEGERS(, 16, short) MMGRADE_INTEGERS(_least, 16, short) MMGRADE_INTEGERS(_fast, 16, long)
MMGRADE_INTEGERS(, 32, int) MMGRADE_INTEGERS(_least, 32, int) MMGRADE_INTEGERS(_fast, 32, long)
MMGRADE_INTEGERS(, 64, long) MMGRADE_INTEGERS(_least, 64, long) MMGRADE_INTEGERS(_fast, 64, long)
MMGRADE_INTEGERS(, ptr, long) MMGRADE_INTEGERS(, max, long)
#endif
typedef long ssize_t;
typedef unsigned char u_char, u_int8_t;
typedef unsigned short ushort, u_short, u_int16_t;
typedef unsigned int uint, u_int, u_int32_t;
typedef unsigned long ulong, u_long, u_int64_t;
typedef float float_t;
typedef double double_t;
namespace std {}

// GNU spellings.
template <class T> struct mmgrade_value { typedef T type; };
template <class T> struct mmgrade_value<T&> { typedef T type; };
template <class T> using mmgrade_value_t = typename mmgrade_value<T>::type;
#define typeof(...) mmgrade_value_t<decltype(__VA_ARGS__)>
#define mmgrade_type_of(...) mmgrade_value_t<__VA_ARGS__>
#define __typeof typeof
#define __typeof__ typeof
#define __asm__ asm
#define __asm asm

// The warp functions from before CUDA 9, which ran on whichever threads were active.
#define __shfl(...) __shfl_sync(__activemask(), __VA_ARGS__)
#define __shfl_up(...) __shfl_up_sync(__activemask(), __VA_ARGS__)
#define __shfl_down(...) __shfl_down_sync(__activemask(), __VA_ARGS__)
#define __shfl_xor(...) __shfl_xor_sync(__activemask(), __VA_ARGS__)
#define __any(...) __any_sync(__activemask(), __VA_ARGS__)
#define __all(...) __all_sync(__activemask(), __VA_ARGS__)
#define __ballot(...) __ballot_sync(__activemask(), __VA_ARGS__)

// The host's definitions of these need g++.
#ifndef NULL
#define NULL 0
#endif
#ifndef INFINITY
#define INFINITY __int_as_float(0x7f800000)
#endif
#ifndef NAN
#define NAN __int_as_float(0x7fc00000)
#endif
#ifndef offsetof
#define offsetof(type, member) ((size_t)__INTADDR__(&((type*)0)->member))
#endif
#define HUGE_VALF INFINITY
#define HUGE_VAL ((double)INFINITY)

// <cmath> takes integers, and mixed types, as doubles. NVRTC alone finds ceil(n) and pow(x, n) ambiguous.
#define MMGRADE_UNARY(name) \
    template <class T> __device__ auto name(T x) -> decltype(x % 1 * 1.0) { return name((double)x); }
#define MMGRADE_BINARY(name)                                                               \
    template <class A, class B> __device__ auto name(A a, B b) -> decltype(a * b * 1.0)    \
    { return name((double)a, (double)b); }
#define MMGRADE_TERNARY(name)                                                                          \
    template <class A, class B, class C> __device__ auto name(A a, B b, C c) -> decltype(a * b * c * 1.0) \
    { return name((double)a, (double)b, (double)c); }
