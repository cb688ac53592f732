template <class K, class... A> void run(K kernel, A... arguments) { kernel<<<1, 32>>>(arguments...); }
template <class T, int TILE> __global__ void k(T* p) { __shared__ T tile[TILE]; tile[0] = *p; *p = tile[1]; }
int main() {
    run(k<float, 16>, (float*)0);
    run(k<double, 8>, (double*)0);
}
