void __global__ first(float* p) { *p = 1; }
__global__ static void second(float* p) { *p = 2; }
float inline __device__ one() { return 1; }
__launch_bounds__(256) __global__ void third(float* p) { *p = one(); }
__global__ auto fourth(float* p) -> void { *p = 4; };
__host__ int main(void) {
    first<<<1, 1>>>(0), second<<<1, 1>>>(0), third<<<1, 1>>>(0), fourth<<<1, 1>>>(0);
}
