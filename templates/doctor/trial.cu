// What `mmgrade doctor` builds and runs. The headers are one from each of NVIDIA's folders, and one of C++.
#include <cuda.h>
#include <cuda/std/climits>
#include <vector>

__global__ void mark(int* cells) { cells[threadIdx.x] = 1; }

int main()
{
    int* cells;
    cudaMalloc(&cells, sizeof(int));
    mark<<<1, 1>>>(cells);
    return cudaFree(cells);
}
