// nvcc -rdc=true
__global__ void child(float* p) { *p = 1; }
__global__ void parent(float* p) { child<<<1, 1>>>(p); }
int main() { parent<<<1, 1>>>(0); }
