__device__ int index(int row, int col, int width) { return row * width + col; }
__global__ void k(float* y0, float* y1, int time) { y0[index(0, 1, 2)] = y1[time]; }
void read(float* p) { *p = 0; }
int main() {
    float x;
    read(&x);
    k<<<1, 1>>>(0, 0, 0);
}
