__global__ void k(float* p, size_t pitch) { ((float*)((char*)p + threadIdx.y * pitch))[threadIdx.x] = 0; }
int main() {
    float *p, host[4][4];
    size_t pitch;
    cudaMallocPitch(&p, &pitch, sizeof host[0], 4);
    k<<<1, dim3(4, 4)>>>(p, pitch);
    cudaMemcpy2D(host, sizeof host[0], p, pitch, sizeof host[0], 4, cudaMemcpyDeviceToHost);
    cudaExtent extent = make_cudaExtent(4, 4, 1);
    return extent.depth;
}
