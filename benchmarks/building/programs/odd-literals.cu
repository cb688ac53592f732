#include <stdio.h>
const char* usage = R"(run as k<<<1, 1>>>() { "n" })";
__global__ void k(int* größe) { *größe = 1'000 + 0b11 + '}' + 0x1p2f; } // 行列 {
int main() {
    puts("/* not a comment */ __global__ <<<");
    k<<<1, 1>>>(0);
}
