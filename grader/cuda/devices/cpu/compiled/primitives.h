// The steps that the tables of instructions are written in: NumPy's functions, under their own names, for one value.
// Nothing here knows of PTX. No header is included, since g++ would take longer over it than over the kernel.

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;
typedef signed char i8;
typedef short i16;
typedef int i32;
typedef long long i64;
typedef float f32;
typedef double f64;
struct f16 { u16 bits; };

// The generic functions are for one value, so that lanes.h can give the same names to its own.
template <class T> struct Lanes;
template <class T> struct One { typedef T Value; };
template <class T> struct One<Lanes<T>> {};

#define INLINE static inline __attribute__((always_inline))
#define METHOD inline __attribute__((always_inline))
#define GENERIC template <class T, class = typename One<T>::Value> INLINE
#define RARELY(condition) __builtin_expect(!!(condition), 0)

// The same bits as another type, cut short or filled with zeros. It relies on a little-endian machine, as PTX does.
template <class T, class Source> INLINE T as(Source source) {
    T result{};
    __builtin_memcpy(&result, &source, sizeof(T) < sizeof(Source) ? sizeof(T) : sizeof(Source));
    return result;
}

#define CONVERSION template <class T, class Source> INLINE
CONVERSION T convert(Source a) { return T(a); }
GENERIC T where(bool condition, T yes, T no) { return condition ? yes : no; }

GENERIC T add(T a, T b) { return a + b; }
GENERIC T subtract(T a, T b) { return a - b; }
GENERIC T multiply(T a, T b) { return a * b; }
GENERIC T divide(T a, T b) { return a / b; }
GENERIC T negative(T a) { return -a; }
GENERIC T absolute(T a) { return a < 0 ? T(-a) : a; }
GENERIC T minimum(T a, T b) { return a < b || a != a ? a : b; }
GENERIC T maximum(T a, T b) { return a > b || a != a ? a : b; }

// The processor traps on a division by 0, and on that of the least integer by -1.
GENERIC bool is_minus_one(T a) { return a < 0 && a == T(-1); }
GENERIC T fmod(T a, T b) { return b == 0 || is_minus_one(b) ? 0 : a % b; }
GENERIC bool rounds_up(T a, T b) { return fmod(a, b) != 0 && (a < 0) != (b < 0); }
GENERIC T floor_divide(T a, T b) { return b == 0 ? 0 : is_minus_one(b) ? T(-a) : T(a / b - rounds_up(a, b)); }
GENERIC T remainder(T a, T b) { return fmod(a, b) + (rounds_up(a, b) ? b : 0); }

GENERIC T bitwise_and(T a, T b) { return a & b; }
GENERIC T bitwise_or(T a, T b) { return a | b; }
GENERIC T bitwise_xor(T a, T b) { return a ^ b; }
GENERIC T invert(T a) { return ~a; }
INLINE bool invert(bool a) { return !a; }
GENERIC T left_shift(T a, T count) { return u64(count) < 8 * sizeof(T) ? T(u64(a) << count) : 0; }
GENERIC T right_shift(T a, T count) { return u64(count) < 8 * sizeof(T) ? T(a >> count) : T(a < 0 ? -1 : 0); }
GENERIC T plain_left_shift(T a, T count) { return u64(a) << count; }  // by a count that is known to be in range
GENERIC T plain_right_shift(T a, T count) { return a >> count; }
GENERIC u8 bitwise_count(T a) { return __builtin_popcountll(absolute(a)); }
INLINE bool logical_and(bool a, bool b) { return a & b; }
INLINE bool logical_or(bool a, bool b) { return a | b; }
INLINE bool logical_xor(bool a, bool b) { return a ^ b; }

GENERIC bool equal(T a, T b) { return a == b; }
GENERIC bool not_equal(T a, T b) { return a != b; }
GENERIC bool less(T a, T b) { return a < b; }
GENERIC bool less_equal(T a, T b) { return a <= b; }
GENERIC bool greater(T a, T b) { return a > b; }
GENERIC bool greater_equal(T a, T b) { return a >= b; }
GENERIC bool isnan(T a) { return RARELY(a != a); }
GENERIC bool isinf(T a) { return __builtin_isinf(a); }
GENERIC bool isfinite(T a) { return __builtin_isfinite(a); }
GENERIC bool signbit(T a) { return __builtin_signbit(a); }

INLINE f32 absolute(f32 a) { return __builtin_fabsf(a); }
INLINE f64 absolute(f64 a) { return __builtin_fabs(a); }
INLINE f32 copysign(f32 size, f32 sign) { return __builtin_copysignf(size, sign); }
INLINE f64 copysign(f64 size, f64 sign) { return __builtin_copysign(size, sign); }
INLINE f32 fused(f32 a, f32 b, f32 c) { return __builtin_fmaf(a, b, c); }
INLINE f64 fused(f64 a, f64 b, f64 c) { return __builtin_fma(a, b, c); }
INLINE f64 fmax(f64 a, f64 b) { return a > b || b != b ? a : b; }
INLINE f64 reciprocal(f64 a) { return 1 / a; }
INLINE f64 sqrt(f64 a) { return __builtin_sqrt(a); }
INLINE f64 rint(f64 a) { return __builtin_rint(a); }
INLINE f64 trunc(f64 a) { return __builtin_trunc(a); }
INLINE f64 floor(f64 a) { return __builtin_floor(a); }
INLINE f64 ceil(f64 a) { return __builtin_ceil(a); }
INLINE f64 sin(f64 a) { return __builtin_sin(a); }
INLINE f64 cos(f64 a) { return __builtin_cos(a); }
INLINE f64 tanh(f64 a) { return __builtin_tanh(a); }
INLINE f64 log2(f64 a) { return __builtin_log2(a); }
INLINE f64 exp2(f64 a) { return __builtin_exp2(a); }
INLINE f64 ldexp(f64 a, i32 exponent) {
    if (RARELY(absolute(i64(exponent)) > 1022)) return __builtin_ldexp(a, exponent);
    return a * as<f64>(u64(1023 + exponent) << 52);
}
INLINE i32 frexp_exponent(f64 a) {
    i32 exponent = as<u64>(a) >> 52 & 0x7FF;
    if (RARELY(exponent == 0 || exponent == 0x7FF)) return __builtin_frexp(a, &exponent), exponent;
    return exponent - 1022;
}

INLINE f32 canonical(f32 a) { return isnan(a) ? as<f32>(0x7FFFFFFF) : a; }
INLINE f16 canonical(f16 a) { return RARELY((a.bits & 0x7FFF) > 0x7C00) ? f16{0x7FFF} : a; }

#if defined(__F16C__)
typedef short eight_halves __attribute__((vector_size(16)));
typedef float four_floats __attribute__((vector_size(16)));
INLINE f32 from_half(f16 a) { return __builtin_ia32_vcvtph2ps(eight_halves{short(a.bits)})[0]; }
INLINE f16 to_half(f32 a) { return f16{u16(__builtin_ia32_vcvtps2ph(four_floats{a}, 0)[0])}; }
#else
INLINE f32 from_half(f16 a) {
    const u32 sign = u32(a.bits & 0x8000) << 16, rest = u32(a.bits & 0x7FFF) << 13;
    return as<f32>(sign | (rest >= 0x0F800000 ? rest | 0x7F800000 : as<u32>(as<f32>(rest) * 0x1p112f)));
}
INLINE f16 to_half(f32 a) {
    const u32 sign = as<u32>(a) >> 16 & 0x8000, rest = as<u32>(a) & 0x7FFFFFFF;
    if (rest >= 0x47800000) return f16{u16(sign | (rest > 0x7F800000 ? 0x7E00 | (rest >> 13 & 0x3FF) : 0x7C00))};
    if (rest < 0x38800000) return f16{u16(sign | (as<u32>(as<f32>(rest) + 0.5f) & 0x7FF))};  // the sum rounds it
    return f16{u16(sign | (rest - 0x38000000 + 0xFFF + (rest >> 13 & 1)) >> 13)};
}
#endif
