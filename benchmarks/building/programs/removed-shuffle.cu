__global__ void sum(float* p) {
    float v = p[threadIdx.x];
    for (int d = 16; d; d /= 2) v += __shfl_down(v, d);
    *p = v;
}
int main() { sum<<<1, 32>>>(0); }
