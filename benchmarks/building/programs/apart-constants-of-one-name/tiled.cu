const int TILE = 32;
static __device__ float scale() { return -TILE; }
__global__ void tiled(float* p) { *p = scale(); }
