int at(int row, int col) { return row * 4 + col; }
__global__ void k(float* p) { p[at(1, 2)] = 0; }
int main() { k<<<1, 1>>>(0); }
