__global__ void k(int2 at, float4 v) {}
int main() { k<<<dim3{2, 2}, {16, 16, 1}>>>({1, 2}, make_float4(1, 2, 3, 4)); }
