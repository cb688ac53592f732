// What `mmgrade doctor` builds.
__global__ void mark(int* cells) { cells[threadIdx.x] = 1; }

int main()
{
    int* cells;
    cudaMalloc(&cells, sizeof(int));
    mark<<<1, 1>>>(cells);
    return cudaFree(cells);
}
