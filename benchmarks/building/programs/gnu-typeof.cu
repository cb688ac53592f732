#define SWAP(a, b) { typeof(a) t = a; a = b; b = t; }
#define LEAST(a, b) ({ __typeof__(a) x = (a); __typeof__(b) y = (b); x < y ? x : y; })
__global__ void k(float* p, int n) {
    SWAP(p[0], p[1]);
    typeof(*p) z = LEAST(n, 4);
    p[2] = z;
}
int main() {
    int a = 1, b = 2;
    SWAP(a, b);
    k<<<1, LEAST(a, b)>>>(0, a);
}
