#include <iostream>
namespace lab::gpu {
constexpr int TILE = 8;
inline namespace v2 { __device__ float one() { return 1; } }
__global__ void k(float* p) { *p = one() * TILE; }
void run() { k<<<1, TILE>>>(nullptr); }
}
namespace g = lab::gpu;
using lab::gpu::TILE;
using std::cout, std::endl;
__global__ void outside(float* p) { *p = TILE + g::one(); }
int main() {
    g::run();
    outside<<<1, 1>>>(0);
    cout << endl;
}
