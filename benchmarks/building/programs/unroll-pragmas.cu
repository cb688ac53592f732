#define TILE 16
#define UNROLL _Pragma("unroll")
constexpr int STEP = 4;
template <int N> __global__ void k(float* p) {
#pragma unroll
    for (int i = 0; i < TILE; ++i) p[i] += 1;
#pragma unroll STEP
    for (int i = 0; i < TILE; ++i) p[i] += 2;
#pragma unroll(N / 2)
    for (int i = 0; i < N; ++i) p[i] += 3;
    UNROLL for (int i = 0; i < 2; ++i) p[i] += 4;
}
int main() { k<8><<<1, 1>>>(0); }
