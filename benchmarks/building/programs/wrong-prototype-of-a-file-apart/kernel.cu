__global__ void k(float* p, unsigned n) { *p = n; }
