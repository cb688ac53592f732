#define VERSION 2
#if VERSION == 1
__global__ void k(float* p) {
#elif VERSION == 2 && defined(__CUDACC__) && __cplusplus >= 201103L
__global__ void k(float* p, int n) {
#else
#error unknown version
#endif
    *p = 1;
}
#if 0
This isn't code { at all.
#endif
int main() { k<<<1, 1>>>(0, 1); }
