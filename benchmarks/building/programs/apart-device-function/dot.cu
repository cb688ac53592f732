__device__ float dot(const float* a, int n) { return a[0] * a[n]; }
