__global__ void k(float* p) { asm volatile("bar.synk 0;"); }
int main() { k<<<1, 1>>>(0); }
