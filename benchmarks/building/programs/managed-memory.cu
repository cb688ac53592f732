#include <memory>
__global__ void k(float* p) { *p = 1; }
int main() {
    float* p;
    cudaMallocManaged(&p, 4);
    std::unique_ptr<float, decltype(&cudaFree)> owner(p, cudaFree);
    cudaMemLocation place = {cudaMemLocationTypeDevice, 0};
    cudaMemPrefetchAsync(p, 4, place, 0);
    k<<<1, 1>>>(owner.get());
}
