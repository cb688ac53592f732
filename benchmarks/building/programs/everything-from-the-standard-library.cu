#include <bits/stdc++.h>
using namespace std;
typedef long long ll;
const int N = 1 << 4;
__global__ void k(ll* p) { p[threadIdx.x % N] = INT_MAX; }
int main() {
    vector<ll> v(N);
    mt19937 random(1);
    generate(v.begin(), v.end(), random);
    k<<<1, N>>>(v.data());
}
