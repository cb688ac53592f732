#include <iostream>
#include <vector>
#ifdef __CUDACC__
#define BOTH __host__ __device__
#else
#define BOTH
#endif
template <class T> class Matrix {
    T* data;
    int cols = 0;
public:
    Matrix(const std::vector<T>& values) : cols(values.size()) { cudaMalloc(&data, cols * sizeof(T)); }
    BOTH T& operator()(int r, int c) { return data[r * cols + c]; }
    BOTH int width() const { return cols; }
    friend std::ostream& operator<<(std::ostream& out, const Matrix& m) { return out << m.cols; }
};
__global__ void k(Matrix<float> m) { m(0, m.width() - 1) = 1; }
int main() {
    Matrix<float> m(std::vector<float>(4));
    std::cout << m;
    k<<<1, 1>>>(m);
}
