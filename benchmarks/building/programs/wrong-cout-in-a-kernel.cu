#include <iostream>
__global__ void k(float* p) { std::cout << *p; }
int main() { k<<<1, 1>>>(0); }
