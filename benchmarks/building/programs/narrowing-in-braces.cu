__global__ void k(int n) {}
int main(int argc, char**) {
    dim3 grid = {argc, argc};
    dim3 block(ceil(argc / 16.0), 1);
    k<<<grid, block>>>(1);
}
