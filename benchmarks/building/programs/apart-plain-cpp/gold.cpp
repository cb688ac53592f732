#include <iostream>
struct float4 { float x; };
static int max(int a, int b) { return a < b ? b : a; }
float gold() { return float4{1}.x + max(1, 2) + std::cout.good(); }
