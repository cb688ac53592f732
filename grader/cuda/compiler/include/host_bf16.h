// bfloat16 for host code: the same bits as on the device, with arithmetic done in float.
#pragma once

#include <cuda_fp16.h>

struct __nv_bfloat16 {
    unsigned short bits;

    __nv_bfloat16() = default;

    __nv_bfloat16(float value)
    {
        unsigned all;
        memcpy(&all, &value, sizeof all);
        bits = value != value ? 0x7FFF : (all + 0x7FFF + (all >> 16 & 1)) >> 16;  // to nearest, ties to even
    }

    operator float() const
    {
        const unsigned all = (unsigned)bits << 16;
        float value;
        memcpy(&value, &all, sizeof value);
        return value;
    }
};

struct alignas(4) __nv_bfloat162 {
    __nv_bfloat16 x, y;
};

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

inline __nv_bfloat16 __float2bfloat16(float value) { return value; }
inline __nv_bfloat16 __float2bfloat16_rn(float value) { return value; }
inline float __bfloat162float(__nv_bfloat16 value) { return value; }
