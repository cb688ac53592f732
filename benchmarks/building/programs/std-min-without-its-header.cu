__global__ void k(int n) {}
int main() {
    int a = 40, b = 32;
    std::swap(a, b);
    std::pair<int, int> sides = std::make_pair(a, b);
    float row[4];
    std::fill(row, row + 4, std::numeric_limits<float>::epsilon());
    k<<<1, std::min(sides.first, 32)>>>(std::max(a, b));
}
