template <unsigned BLOCK, bool GUARD = true> __global__ void k(float* p) {
    if constexpr (GUARD) { if (threadIdx.x >= BLOCK) return; }
    p[threadIdx.x] = BLOCK;
}
void run(int block) {
    switch (block) {
        case 16: k<16><<<1, 16>>>(0); break;
        default: k<32, false><<<1, 32>>>(0);
    }
}
int main() { run(16); }
