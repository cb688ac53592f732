#include <stdexcept>
#include <string>
__global__ void k() {}
int main() try {
    k<<<1, 1>>>();
    if (auto error = cudaGetLastError()) throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(error));
} catch (const std::exception&) {
    return 1;
}
