#include <vector>
int n = 64;
float *A, *C;
const std::vector<int> sizes = {1, 2};
__global__ void k(float* A, float* C, int n, int sizes) { C[n] = A[sizes]; }
int main() { k<<<1, 1>>>(A, C, n, sizes[0]); }
