__global__ void k(float* p, int n) {
    __shared__ float tile[n];
    *p = tile[0];
}
int main() { k<<<1, 1>>>(0, 4); }
