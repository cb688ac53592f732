// nvcc --extended-lambda
template <class F> __global__ void each(F f) { f(threadIdx.x); }
int main() {
    float* p = 0;
    each<<<1, 4>>>([=] __device__(int i) { p[i] = i; });
}
