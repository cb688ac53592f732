// A right product by a roundabout way. Each SHOW prints some variables, for the page that steps through it to match.
#include <cstdio>
#include <cuda_fp16.h>

#define SHOW(names, ...) printf("%d %d %d %s " names "\n", blockIdx.x, threadIdx.y * 16 + threadIdx.x, __LINE__, #__VA_ARGS__, __VA_ARGS__)

struct View { const float* data; int pitch; struct { short rows, cols; } sides; };

__device__ __forceinline__ float at(View view, int r, int c)
{
    bool inside = r < view.sides.rows && c < view.sides.cols;
    SHOW("%d %d %d %d %d", r, c, inside, view.pitch, view.sides.cols);
    return inside ? view.data[r * view.pitch + c] : 0;
}

template <typename T>
__device__ __noinline__ void add_to(T& total, T term)
{
    total += term;
}

__device__ int triangle(int n)
{
    int below = n > 1 ? triangle(n - 1) : 0;
    SHOW("%d %d", n, below);
    return below + n;
}

__global__ void matmul(const float* M, const float* N, float* P, int rows, int inner, int cols)
{
    const int lanes = 4;
    int row = blockIdx.y * blockDim.y + threadIdx.y, col = blockIdx.x * blockDim.x + threadIdx.x;
    View m = {M, inner, {(short)rows, (short)inner}}, n = {N, cols, {(short)inner, (short)cols}};
    if (row >= rows || col >= cols)
        return;
    int a = col, b = -row - 1, unused = 0;
    unsigned wrapped = b;
    long long far = (long long)b << 40;
    double third = col / 3.0;
    __half h = __float2half(0.5f * col);
    float sums[2][2] = {};
    if (col % 2) {
        int kept = a;
        a = b;
        b = kept;
        SHOW("%d %d %d", a, b, kept);
    } else {
        SHOW("%d %d %d", a, b, lanes);
        b = a++;
    }
    SHOW("%d %d %u %lld %.9g", a, b, wrapped, far, third);
    for (int k = 0; k < inner; k++) {
        float term = at(m, row, k) * at(n, k, col);
        add_to(sums[k % 2][col % 2], term);
        if (k == col)
            continue;
        int a = 10 * k;
        b += a;
        SHOW("%d %d %d %.9g %.9g %.9g", k, a, b, term, sums[0][0], sums[1][1]);
    }
    int left = col % 3;
    do {
        unused = triangle(left--);
        SHOW("%d %d", left, a);
    } while (left >= 0);
    while (true) {
        SHOW("%d", left);
        int later = left + 1;
        if ((left = later) > 0) break;
    }
    switch (col % 3) {
        case 0: a = 7; break;
        case 1: b = 8;
        default: a += b;
    }
    SHOW("%d %d %d", a, b, rows);
    P[row * cols + col] = sums[0][col % 2] + sums[1][col % 2] + 0 * __half2float(h);
}
