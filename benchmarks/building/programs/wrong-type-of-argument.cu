__global__ void k(float* p) { *p = 0; }
int main() {
    const float* p = 0;
    k<<<1, 1>>>(p);
}
