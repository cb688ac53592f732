#include <chrono>
#include <functional>
__global__ void k(float* p) { *p = 1; }
double timed(std::function<void()> work) {
    auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}
int main() {
    float* p = nullptr;
    timed([&] { k<<<1, 1>>>(p); });
}
