struct Sizes {
    int m, n;
    Sizes() : m(0), n(0) {}
    Sizes(int m, int n) : m(m), n(n) {}
    ~Sizes() = default;
};
__global__ void k(int* p, Sizes s) { *p = s.m * s.n; }
int main() { k<<<1, 1>>>(0, Sizes(2, 3)); }
