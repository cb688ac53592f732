__global__ void k(float* p) { *p = 0; }
int main() { k(0); }
