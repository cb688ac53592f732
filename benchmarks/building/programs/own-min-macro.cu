#define min(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
__global__ void k(int* p, int n) { *p = min(n, 3) + MAX(n, 4); }
int main() { k<<<1, min(4, 5)>>>(0, 1); }
