#include <string>
#include <vector>
struct Config {
    static constexpr int TILE = 16;
    std::string name;
    std::vector<int> sizes;
};
__global__ void k(float* p) { __shared__ float tile[Config::TILE]; tile[0] = *p; *p = tile[1]; }
int main() {
    Config config;
    k<<<1, Config::TILE>>>(0);
}
