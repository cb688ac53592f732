// index: i j k
// size: rows inner cols
// array: M N P
__global__ void matmul(const float* M, const float* N, float* P, int rows, int inner, int cols)
{
    int i = blockDim.y * blockIdx.y + threadIdx.y;  // row of P
    int j = blockDim.x * blockIdx.x + threadIdx.x;  // column of P

    // the grid can be bigger than the matrix
    if (i >= rows || j >= cols) {
        return;
    }

    // P_ij = sum over k of M_ik * N_kj
    float temp = 0.0;
    for (int k = 0; k < inner; k++) {
        temp += M[i * inner + k] * N[k * cols + j];
    }

    P[i * cols + j] = temp;
}
