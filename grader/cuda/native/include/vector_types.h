// dim3, and the vector types with the sizes and alignments that they have on the device.
#pragma once

#define MMGRADE_VECTORS(name, T)                                                    \
    struct name##1 { T x; };                                                        \
    struct alignas(2 * sizeof(T)) name##2 { T x, y; };                              \
    struct name##3 { T x, y, z; };                                                  \
    struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; };   \
    inline name##1 make_##name##1(T x) { return {x}; }                              \
    inline name##2 make_##name##2(T x, T y) { return {x, y}; }                      \
    inline name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }              \
    inline name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }

MMGRADE_VECTORS(char, signed char)
MMGRADE_VECTORS(uchar, unsigned char)
MMGRADE_VECTORS(short, short)
MMGRADE_VECTORS(ushort, unsigned short)
MMGRADE_VECTORS(int, int)
MMGRADE_VECTORS(uint, unsigned int)
MMGRADE_VECTORS(long, long)
MMGRADE_VECTORS(ulong, unsigned long)
MMGRADE_VECTORS(longlong, long long)
MMGRADE_VECTORS(ulonglong, unsigned long long)
MMGRADE_VECTORS(float, float)
MMGRADE_VECTORS(double, double)
#undef MMGRADE_VECTORS

struct dim3 {
    unsigned int x, y, z;
    constexpr dim3(unsigned int x = 1, unsigned int y = 1, unsigned int z = 1) : x(x), y(y), z(z) {}
    constexpr dim3(uint3 sides) : x(sides.x), y(sides.y), z(sides.z) {}
    constexpr operator uint3() const { return {x, y, z}; }
};
