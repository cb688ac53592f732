struct Sides { int rows; unsigned cols; };
__global__ void k(Sides* p, int n) { *p = {n, n}; }
int main() { k<<<1, 1>>>(0, 1); }
