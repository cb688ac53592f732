__global__ void k(float* p, int n) {
    if (threadIdx.x < n and not(threadIdx.y >= n or n == 0)) *p = 1;
}
int main() { k<<<1, 1>>>(0, 1); }
