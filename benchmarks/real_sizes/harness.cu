// Calls a solution on a real GPU at each shape on the command line, in one process, and prints "right" or "wrong".
// nvcc builds it with -DSOLUTION='"FILE"' and -DRUBRIC_name. It shares no code with the grader.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <vector>

#define main solution_main
#include SOLUTION
#undef main

namespace harness {

int rows, inner, cols;
std::vector<float> m, n, p;

__global__ void reference(const float* m, const float* n, double* p, int rows, int inner, int cols)
{
    int row = blockIdx.y, col = blockIdx.x * blockDim.x + threadIdx.x;
    if (col >= cols) return;
    double sum = 0;
    for (int k = 0; k < inner; k++) sum += (double)m[row * inner + k] * n[k * cols + col];
    p[row * cols + col] = sum;
}

template <class T> T* on_device(const std::vector<T>& values)
{
    T* copy;
    cudaMalloc(&copy, values.size() * sizeof(T));
    cudaMemcpy(copy, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
    return copy;
}

template <class T> void fetch_and_free(std::vector<T>& values, T* copy)
{
    cudaMemcpy(values.data(), copy, values.size() * sizeof(T), cudaMemcpyDeviceToHost);
    cudaFree(copy);
}

void call_solution(float* device_m, float* device_n)
{
#if defined(RUBRIC_tiled)
    auto matrix = [](int height, int width, std::vector<float>& values) {
        return Matrix{(unsigned)width, (unsigned)height, (unsigned)width, values.data()};
    };
    Matrix host_p = matrix(rows, cols, p);
    MatrixMulOnDevice(matrix(rows, inner, m), matrix(inner, cols, n), host_p);
#elif defined(RUBRIC_libwb)
    solution_main(0, nullptr);
#else
    p.assign(p.size(), NAN);
    float* device_p = on_device(p);
#if defined(RUBRIC_kernel)
    matmul<<<dim3((cols + 15) / 16, (rows + 15) / 16), dim3(16, 16)>>>(device_m, device_n, device_p, rows, inner, cols);
#else
    matmul(device_m, device_n, device_p, rows, inner, cols);
#endif
    cudaDeviceSynchronize();
    fetch_and_free(p, device_p);
#endif
}

bool is_right()
{
    m.resize(rows * inner), n.resize(inner * cols), p.assign(rows * cols, 0);
    for (auto* matrix : {&m, &n})
        for (float& value : *matrix) value = (0.3f + 2.7f * rand() / RAND_MAX) * (rand() % 2 ? 1 : -1);
    std::vector<double> expected(p.size());
    float *device_m = on_device(m), *device_n = on_device(n);
    double* device_expected = on_device(expected);
    reference<<<dim3((cols + 255) / 256, rows), 256>>>(device_m, device_n, device_expected, rows, inner, cols);
    fetch_and_free(expected, device_expected);
    call_solution(device_m, device_n);
    cudaFree(device_m), cudaFree(device_n);
    bool right = cudaDeviceSynchronize() == cudaSuccess;
    for (size_t i = 0; i < p.size(); i++) right &= fabs(p[i] - expected[i]) < 0.02;  // no term is below 0.09
    return right;
}

}  // namespace harness

#if defined(RUBRIC_libwb)
void* wbImport(const char* name, int* rows, int* cols)
{
    const bool is_m = *name == 'M';
    *rows = is_m ? harness::rows : harness::inner, *cols = is_m ? harness::inner : harness::cols;
    const auto& values = is_m ? harness::m : harness::n;
    return memcpy(malloc(values.size() * sizeof(float)), values.data(), values.size() * sizeof(float));
}

void wbSolution(wbArg_t, const float* p, int rows, int cols)
{
    if (rows == harness::rows && cols == harness::cols) harness::p.assign(p, p + rows * cols);
}
#endif

int main(int count, char** shapes)
{
    for (int i = 1; i < count; i++) {
        sscanf(shapes[i], "%d,%d,%d", &harness::rows, &harness::inner, &harness::cols);
        fputs(harness::is_right() ? "right\n" : "wrong\n", stderr);
    }
}
