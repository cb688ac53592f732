// index: r c row col base i
// size: A.width A.height M.width P.width P.height SIDE
// array: a b M N Md Nd Pd
const int SIDE = 8;
#define AT(r, c, w) ((r) * (w) + (c))

__device__ float element_or_zero(Matrix A, int r, int c)
{
    if (r < A.height && c < A.width) return A.elements[AT(r, c, A.width)];
    return 0.0f;
}

__global__ void MatrixMulKernel(Matrix M, Matrix N, Matrix P)
{
    __shared__ float a[SIDE][SIDE], b[SIDE][SIDE];
    int row = threadIdx.y + blockDim.y * blockIdx.y;
    int col = threadIdx.x + blockDim.x * blockIdx.x;
    float acc = 0.0f;
    for (int base = 0; base < M.width; base += SIDE) {
        a[threadIdx.y][threadIdx.x] = element_or_zero(M, row, base + threadIdx.x);
        b[threadIdx.y][threadIdx.x] = element_or_zero(N, base + threadIdx.y, col);
        __syncthreads();
#pragma unroll
        for (int i = 0; i < SIDE; i++)
            acc += a[threadIdx.y][i] * b[i][threadIdx.x];
        __syncthreads();
    }
    if (row >= P.height || col >= P.width) return;
    P.elements[AT(row, col, P.width)] = acc;
}
// Host code
    Matrix Md = AllocateDeviceMatrix(M), Nd = AllocateDeviceMatrix(N), Pd = AllocateDeviceMatrix(P);
    CopyToDeviceMatrix(Md, M);
    CopyToDeviceMatrix(Nd, N);
    dim3 grid, block;
    block.x = SIDE;
    block.y = SIDE;
    grid.x = ceil(P.width / (float)SIDE);
    grid.y = ceil(P.height / (float)SIDE);
    MatrixMulKernel<<<grid, block>>>(Md, Nd, Pd);
    CopyFromDeviceMatrix(P, Pd);
    cudaFree(Md.elements);
    cudaFree(Nd.elements);
    cudaFree(Pd.elements);
