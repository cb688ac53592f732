#include <cmath>
#include <cstdio>
__global__ void k(float* p) {
    *p = std::fma(p[0], p[1], std::abs(p[2])) + std::hypot(p[0], p[1]) + std::erf(*p) + std::cbrt(*p);
    if (std::isnan(*p) || std::signbit(*p)) std::printf("%ld\n", std::lround(std::log1p(*p)));
}
int main() { k<<<1, 1>>>(0); }
