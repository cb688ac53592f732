// nvcc --expt-relaxed-constexpr
__global__ void k(float* p, int n) {
    int steps = ceil(n / 16) + floor(n) + sqrt(n) + pow(2, n) + log2(n) + fabs(n) + round(n) + exp(n);
    *p = steps + fmax(*p, 0.0) + fmin(n, *p) + fma(*p, 2, 1.0) + fmod(*p, 2);
}
int main() { k<<<1, 1>>>(0, 1); }
