#define N 16
__constant__ float weights[N][N];
__device__ unsigned int done = 0;
__device__ __managed__ int total;
__device__ const int SIDE = 4;
__global__ void k() { total = weights[0][SIDE] + atomicInc(&done, 9); }
int main() {
    float host[N][N] = {};
    cudaMemcpyToSymbol(weights, host, sizeof(host));
    k<<<1, 1>>>();
    cudaDeviceSynchronize();
    return total;
}
