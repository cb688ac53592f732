// index: myRow myCol term indexM indexN
// size: rows inner cols
// array: M N
__global__ void matmul(const float* M, const float* N, float* P, int rows, int inner, int cols)
{
    int myRow = threadIdx.y + blockIdx.y * blockDim.y;
    int myCol = threadIdx.x + blockIdx.x * blockDim.x;
    if (myCol >= cols || myRow >= rows) return;
    float answer = 0;
    for (int term = 0; term < inner; term++) {
        int indexM = myRow * inner + term;
        int indexN = term * cols + myCol;
        answer += M[indexM] * N[indexN];
    }
    P[myRow * cols + myCol] = answer;
}
