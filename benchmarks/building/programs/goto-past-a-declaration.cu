__global__ void k(int* p) { *p = 1; }
int main() {
    int* p = 0;
    if (cudaMalloc((void**)&p, 4) != cudaSuccess) goto Error;
    dim3 block(16, 16);
    k<<<1, block>>>(p);
Error:
    cudaFree(p);
}
