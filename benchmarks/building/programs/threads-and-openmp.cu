// nvcc -Xcompiler -fopenmp
#include <omp.h>
#include <thread>
int main() {
    float sum[4] = {};
    double start = omp_get_wtime();
#pragma omp parallel for
    for (int i = 0; i < 4; ++i) sum[i] = omp_get_thread_num();
    std::thread([] { cudaFree(0); }).join();
    return omp_get_wtime() < start;
}
