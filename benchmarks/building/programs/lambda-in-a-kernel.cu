struct At { int row, col; };
__device__ At where() { return {int(threadIdx.y), int(threadIdx.x)}; }
__global__ void k(float* p, int n) {
    auto [row, col] = where();
    auto cell = [=](int r, int c) -> float& { return p[r * n + c]; };
    for (int step : {0, 1}) cell(row, col) += step;
}
int main() { k<<<1, 1>>>(0, 1); }
