#define DECLARE(type, name) typeof(type) name = 0
__global__ void k(float* p) {
    DECLARE(float, sum);
    *p = sum;
}
int main() { k<<<1, 1>>>(0); }
