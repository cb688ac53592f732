#include <algorithm>
#include <iostream>
using namespace std;
__global__ void k(int* p, int n) { p[min(n, 3)] = max(n, 0) + abs(n); }
int main() {
    int n = 5;
    long big = 7;
    cout << min(n, 4) << max(2.0, 3.0) << min(n, (int)big) << min({1, 2, 3}) << endl;
    k<<<1, 1>>>(0, n);
}
