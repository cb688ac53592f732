__global__ void fill(float* p) { p[threadIdx.x] = sqrtf(threadIdx.x); }
int main() {
    float* host = (float*)malloc(64);
    memset(host, 0, 64);
    srand(time(NULL));
    float* p;
    cudaMalloc(&p, 64);
    fill<<<1, 16>>>(p);
    free(host);
    exit(EXIT_SUCCESS);
}
