__global__ void k(int* p) { *p = 1; }
int main() {
    int* p = 0;
    cudaError_t status = cudaMalloc((void**)&p, 4);
    if (status != cudaSuccess) goto Error;
    k<<<1, 1>>>(p);
Error:
    cudaFree(p);
}
