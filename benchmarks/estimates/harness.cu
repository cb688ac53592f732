// Times the `matmul` of the file KERNEL, and checks some cells of its product. The arguments are the three sides.
// It prints the median milliseconds, and fails if the product is wrong.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cuda_fp16.h>
#include <vector>
#include KERNEL

template <class T> T* on_device(const std::vector<T>& values)
{
    T* memory;
    cudaMalloc(&memory, values.size() * sizeof(T));
    cudaMemcpy(memory, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
    return memory;
}

template <class In, class Out> int measure(void (*multiply)(const In*, const In*, Out*, int, int, int), int rows, int inner, int cols)
{
    std::vector<In> m(rows * inner), n(inner * cols);
    std::vector<Out> p(rows * cols, Out(1e6));
    unsigned state = 1;
    for (auto* matrix : {&m, &n})
        for (In& value : *matrix) value = In(((state = state * 1664525 + 1013904223) >> 8) / 2097152.0f - 4);
    In *device_m = on_device(m), *device_n = on_device(n);
    Out* device_p = on_device(p);

    cudaEvent_t start, end;
    cudaEventCreate(&start), cudaEventCreate(&end);
    std::vector<float> times(7);
    for (float& time : times) {
        cudaEventRecord(start), multiply(device_m, device_n, device_p, rows, inner, cols), cudaEventRecord(end);
        cudaEventSynchronize(end), cudaEventElapsedTime(&time, start, end);
    }
    cudaMemcpy(p.data(), device_p, p.size() * sizeof(Out), cudaMemcpyDeviceToHost);
    if (cudaGetLastError()) return 1;
    for (int sample = 0; sample < 500; sample++) {
        int row = rand() % rows, col = rand() % cols;
        double sum = 0;
        for (int k = 0; k < inner; k++) sum += double(m[row * inner + k]) * double(n[k * cols + col]);
        if (!(std::fabs(sum - double(p[row * cols + col])) < 2)) return 2;
    }
    std::sort(times.begin(), times.end());
    printf("%.4f\n", times[3]);
    return 0;
}

int main(int, char** sides) { return measure(matmul, atoi(sides[1]), atoi(sides[2]), atoi(sides[3])); }
