#define N 8
typedef float Row[N];
__global__ void k(float A[N][N], float (*B)[N], Row* C, float** D) { C[0][0] = A[1][1] * B[2][2] + D[0][0]; }
int main() {
    float (*p)[N];
    cudaMalloc((void**)&p, sizeof(float[N][N]));
    k<<<1, 1>>>(p, p, p, NULL);
}
