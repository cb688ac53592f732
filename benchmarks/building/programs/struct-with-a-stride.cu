typedef struct {
    int width, height, stride;
    float* elements;
} Matrix;
__device__ float GetElement(const Matrix A, int row, int col) { return A.elements[row * A.stride + col]; }
__device__ Matrix GetSub(Matrix A, int row) { A.elements += row * A.stride; return A; }
__global__ void MatMul(const Matrix, Matrix);
int main() { MatMul<<<1, 1>>>(Matrix(), Matrix()); }
__global__ void MatMul(const Matrix A, Matrix C) { *C.elements = GetElement(GetSub(A, 1), 0, 0); }
