__global__ void k(float* p) {
    __shared__ float tile[128][128];
    tile[threadIdx.y][threadIdx.x] = *p;
    __syncthreads();
    *p = tile[threadIdx.x][threadIdx.y];
}
int main() { k<<<1, 1>>>(0); }
