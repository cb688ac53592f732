template <int BM, int BN> __global__ void __launch_bounds__((BM * BN) / 4, 1) k(float* p) { *p = BM; }
int main() {
    const uint BM = 64;
    constexpr int BN = BM / 2;
    k<BM, BN><<<1, (BM * BN) / 4>>>(0);
}
