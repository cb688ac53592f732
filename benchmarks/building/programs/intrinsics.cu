__global__ void k(float* p, const float* q, int* n) {
    float v = __fmaf_rn(__ldg(q), __fdividef(1, 3), __saturatef(*p));
    v += __shfl_xor_sync(0xffffffff, v, 1);
    *n = __mul24(blockIdx.x, blockDim.x) + __popc(__ballot_sync(~0u, v > 0)) + __float2int_rd(v) + clock64();
    __syncwarp();
    __threadfence();
    *p = __syncthreads_count(v > 1) + warpSize;
}
int main() { k<<<1, 1>>>(0, 0, 0); }
