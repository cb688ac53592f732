// nvcc --expt-relaxed-constexpr
#include <algorithm>
#include <array>
#include <limits>
__global__ void k(float* p, int n) {
    std::array<float, 4> sums{};
    for (int i = 0; i < std::min(n, 4); ++i) sums[i] = std::numeric_limits<float>::max();
    *p = std::clamp(sums[0], 0.0f, 1.0f) + std::numeric_limits<size_t>::max();
}
int main() { k<<<1, 1>>>(0, 1); }
