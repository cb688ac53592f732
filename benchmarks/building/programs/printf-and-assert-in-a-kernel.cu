#include <assert.h>
#include <stdio.h>
__global__ void k(float* p, int n) {
    assert(n > 0 && "empty");
    printf("%s:%d %s (%d, %d)\n", __FILE__, __LINE__, __func__, threadIdx.x, threadIdx.y);
    float* row = new float[n];
    memset(row, 0, n * sizeof(float));
    memcpy(p, row, sizeof(float));
    delete[] row;
}
int main() { k<<<1, 1>>>(0, 1); }
