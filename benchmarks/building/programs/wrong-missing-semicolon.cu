__global__ void k(float* p) {
    float sum = 0
    *p = sum;
}
int main() { k<<<1, 1>>>(0); }
