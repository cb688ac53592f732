struct Shape { int rows, cols; __host__ __device__ int size() const { return rows * cols; } };
struct View : Shape {
    float* data;
    View(int r, int c) { rows = r, cols = c; }
    __device__ float& at(int i) const { return data[i % size()]; }
};
__global__ void k(View v) { v.at(threadIdx.x) = 0; }
int main() { k<<<1, 1>>>(View(2, 2)); }
