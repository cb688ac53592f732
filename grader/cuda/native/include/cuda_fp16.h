// Half precision for host code: the same bits as on the device, with arithmetic done in float.
#pragma once

#include "cuda_runtime.h"

struct __half {
    unsigned short bits;

    __half() = default;

    __half(double value)
    {
        const double size = fabs(value);
        bits = signbit(value) ? 0x8000 : 0;
        if (size != size) bits = 0x7FFF;
        else if (size >= 65520) bits |= 0x7C00;
        else {
            const int exponent = size < 1.0 / 16384 ? -14 : ilogb(size);
            // The leading one, or a carry from rounding, adds itself to the exponent.
            bits |= ((exponent + 14) << 10) + (int)nearbyint(ldexp(size, 10 - exponent));
        }
    }

    operator float() const
    {
        const int exponent = bits >> 10 & 31, fraction = bits & 1023;
        const float special = fraction ? NAN : INFINITY;
        const float size = exponent == 31 ? special
                           : exponent     ? ldexpf(1024 + fraction, exponent - 25)
                                          : ldexpf(fraction, -24);
        return bits & 0x8000 ? -size : size;
    }

    __half& operator+=(float other) { return *this = *this + other; }
    __half& operator-=(float other) { return *this = *this - other; }
    __half& operator*=(float other) { return *this = *this * other; }
    __half& operator/=(float other) { return *this = *this / other; }
};

struct alignas(4) __half2 {
    __half x, y;
};

typedef __half half;
typedef __half2 half2;

inline __half __float2half(float value) { return value; }
inline __half __float2half_rn(float value) { return value; }
inline __half __double2half(double value) { return value; }
inline float __half2float(__half value) { return value; }
inline __half2 make_half2(__half x, __half y) { return {x, y}; }
inline __half2 __floats2half2_rn(float x, float y) { return {x, y}; }
inline __half2 __float2half2_rn(float value) { return {value, value}; }
inline float2 __half22float2(__half2 value) { return {value.x, value.y}; }
inline float __low2float(__half2 value) { return value.x; }
inline float __high2float(__half2 value) { return value.y; }
