// 256 threads compute 16 * EACH cells a side, in patches of 4 x 4, and move four floats at a time.
// With PREFETCH, the next tiles are loaded while these are multiplied. MIN_BLOCKS limits the registers.
const int SIDE = 16 * EACH, DEPTH = 1024 / SIDE;

__global__ void __launch_bounds__(256, MIN_BLOCKS) quads(const float* m, const float* n, float* p, int inner, int cols)
{
    __shared__ __align__(16) float a[2][DEPTH][SIDE], b[2][DEPTH][SIDE];
    const int t = threadIdx.x, x = t % 16 * 4, y = t / 16 * 4;
    const int a_row = t / (DEPTH / 4), a_k = t % (DEPTH / 4) * 4, b_k = t / (SIDE / 4), b_col = t % (SIDE / 4) * 4;
    m += (blockIdx.y * SIDE + a_row) * inner + a_k;
    n += b_k * cols + blockIdx.x * SIDE + b_col;
    float4 next_a, next_b;
    auto fetch = [&](int start) { next_a = *(const float4*)(m + start), next_b = *(const float4*)(n + start * cols); };
    auto put = [&](int half) {
        a[half][a_k][a_row] = next_a.x, a[half][a_k + 1][a_row] = next_a.y;
        a[half][a_k + 2][a_row] = next_a.z, a[half][a_k + 3][a_row] = next_a.w;
        *(float4*)&b[half][b_k][b_col] = next_b;
        __syncthreads();
    };
    float sums[EACH][EACH] = {};
    if (PREFETCH) fetch(0), put(0);
    for (int start = 0; start < inner; start += DEPTH) {
        const int half = PREFETCH ? start / DEPTH % 2 : 0;
        if (!PREFETCH) fetch(start), put(0);
        else if (start + DEPTH < inner) fetch(start + DEPTH);
#pragma unroll
        for (int k = 0; k < DEPTH; k++)
#pragma unroll
            for (int i = 0; i < EACH; i++)
#pragma unroll
                for (int j = 0; j < EACH; j++) sums[i][j] += a[half][k][i / 4 * 64 + y + i % 4] * b[half][k][j / 4 * 64 + x + j % 4];
        if (PREFETCH) put(1 - half);
        else __syncthreads();
    }
#pragma unroll
    for (int i = 0; i < EACH; i++)
#pragma unroll
        for (int j = 0; j < EACH; j += 4)
            *(float4*)&p[(blockIdx.y * SIDE + i / 4 * 64 + y + i % 4) * cols + blockIdx.x * SIDE + j * 16 + x] =
                make_float4(sums[i][j], sums[i][j + 1], sums[i][j + 2], sums[i][j + 3]);
}

void matmul(const float* m, const float* n, float* p, int rows, int inner, int cols)
{
    quads<<<dim3(cols / SIDE, rows / SIDE), 256>>>(m, n, p, inner, cols);
}
