__global__ float k(float* p) { return *p; }
int main() { k<<<1, 1>>>(0); }
