// nvcc tiled.cu
const int TILE = 16;
static __device__ float scale() { return TILE; }
__global__ void plain(float* p) { *p = scale(); }
__global__ void tiled(float* p);
int main() {
    plain<<<1, 1>>>(0);
    tiled<<<1, 1>>>(0);
}
