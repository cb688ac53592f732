#include <cstdint>
enum class Order : std::uint8_t { Rows, Columns };
template <Order order> __global__ void k(float* p, std::size_t n) { p[order == Order::Rows ? n : 0] = 1; }
int main() { k<Order::Columns><<<1, 1>>>(0, 1); }
