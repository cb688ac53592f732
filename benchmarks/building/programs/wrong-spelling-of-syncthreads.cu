__global__ void k(float* p) { _syncthreads(); }
int main() { k<<<1, 1>>>(0); }
