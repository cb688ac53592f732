#include <type_traits>
template <class T> __global__ void k(T* p) {
    static_assert(std::is_arithmetic<T>::value, "numbers only");
    using Sum = std::conditional_t<std::is_floating_point_v<T>, double, long>;
    Sum sum = *p;
    *p = std::move(sum);
}
int main() { k<<<1, 1>>>((float*)0); }
