__global__ void k(float* p) {
    for (int i = 0; i < 4; ++i) {
        p[i] = 0;
}
int main() { k<<<1, 1>>>(0); }
