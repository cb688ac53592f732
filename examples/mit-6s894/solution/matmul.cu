// Each launcher computes c = a * b. a is size_i x size_k, b is size_k x size_j, and all are row-major, on the device.

namespace matmul_l1 {

__global__ void matmul_l1(int size_i, int size_j, int size_k, const float* a, const float* b, float* c)
{
    __shared__ float a_tile[32][32], b_tile[32][32];
    const int x = threadIdx.x, y = threadIdx.y, i = blockIdx.y * 32 + y, j = blockIdx.x * 32 + x;
    float sum = 0;
    for (int start = 0; start < size_k; start += 32) {
        a_tile[y][x] = a[i * size_k + start + x];
        b_tile[y][x] = b[(start + y) * size_j + j];
        __syncthreads();
        for (int k = 0; k < 32; k++)
            sum += a_tile[y][k] * b_tile[k][x];
        __syncthreads();
    }
    c[i * size_j + j] = sum;
}

void launch_matmul_l1(int size_i, int size_j, int size_k, const float* a, const float* b, float* c)
{
    matmul_l1<<<dim3(size_j / 32, size_i / 32), dim3(32, 32)>>>(size_i, size_j, size_k, a, b, c);
}

}  // namespace matmul_l1

namespace matmul_l1_reg {

__global__ void matmul_l1_reg(int size_i, int size_j, int size_k, const float* a, const float* b, float* c)
{
    // A block of 16 x 16 threads computes 64 x 64 cells, and each thread keeps 4 x 4 of them in registers.
    __shared__ float a_tile[64][16], b_tile[16][64];
    const int x = threadIdx.x, y = threadIdx.y, top = blockIdx.y * 64, left = blockIdx.x * 64;
    float sums[4][4] = {};
    for (int start = 0; start < size_k; start += 16) {
        for (int at = 0; at < 64; at += 16) {
            a_tile[at + y][x] = a[(top + at + y) * size_k + start + x];
            b_tile[y][at + x] = b[(start + y) * size_j + left + at + x];
        }
        __syncthreads();
        for (int k = 0; k < 16; k++)
            for (int i = 0; i < 4; i++)
                for (int j = 0; j < 4; j++)
                    sums[i][j] += a_tile[16 * i + y][k] * b_tile[k][16 * j + x];
        __syncthreads();
    }
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++)
            c[(top + 16 * i + y) * size_j + left + 16 * j + x] = sums[i][j];
}

void launch_matmul_l1_reg(int size_i, int size_j, int size_k, const float* a, const float* b, float* c)
{
    matmul_l1_reg<<<dim3(size_j / 64, size_i / 64), dim3(16, 16)>>>(size_i, size_j, size_k, a, b, c);
}

}  // namespace matmul_l1_reg
