// The usual ways to write each step of a matrix product. Never compiled: idioms.py reads it for its short runs of tokens,
// with every name reduced to the part that it plays. Add a line here to teach the search another way of writing a step.
#define T 16

__global__ void kernel(float* in, float* out, int rows, int inner, int cols)
{
    __shared__ float tile[T][T], flat[T * T], padded[T][T + 1];
    int tx = threadIdx.x, ty = threadIdx.y, bx = blockIdx.x, by = blockIdx.y;
    int row = by * T + ty, col = bx * T + tx;
    int row2 = T * by + ty, col2 = T * bx + tx;
    int row3 = ty + by * T, col3 = tx + bx * T;
    int row4 = ty + T * by, col4 = tx + T * bx;
    int cell = row * cols + col, height = rows, depth = inner, width = cols;
    int phases = (inner + T - 1) / T, phases2 = (inner - 1) / T + 1;
    float sum = 0;
    if (row >= rows || col >= cols) return;
    if (col >= cols || row >= rows) return;
    if (ty >= rows || tx >= cols) return;
    for (int k = 0; k < inner; ++k) {
        sum += in[row * inner + k] * in[k * cols + col];
        sum += in[k + row * inner] * in[col + k * cols];
        sum += in[ty * inner + k] * in[k * cols + tx];
        sum += in[k + ty * inner] * in[tx + k * cols];
        sum = sum + in[inner * row + k] * in[cols * k + col];
        float left = in[row * inner + k], left2 = in[ty * inner + k];
        float right = in[k * cols + col], right2 = in[k * cols + tx];
        sum += left * right;
    }
    for (int t = 0; t < phases; t++) {}
    for (int t = 0; t < (inner - 1) / T + 1; t++) {}
    for (int t = 0; t < ceil(inner / (float)T); t++) {}
    for (int t = 0; t < (inner + T - 1) / T; t++) {
        int along = t * T + tx, down = t * T + ty;
        if (row < rows && t * T + tx < inner) tile[ty][tx] = in[row * inner + t * T + tx];
        if (t * T + ty < inner && col < cols) tile[ty][tx] = in[(t * T + ty) * cols + col];
        if (col < cols && t * T + ty < inner) tile[ty][tx] = 0;
        if (row < rows && (t * T + tx) < inner) tile[ty][tx] = in[row * inner + (t * T + tx)];
        if (col < cols && (t * T + ty) < inner) flat[ty * T + tx] = 0;
        tile[ty][tx] = (row < rows && along < inner) ? in[row * inner + along] : 0;
        tile[ty][tx] = (down < inner && col < cols) ? in[down * cols + col] : 0;
    }
    for (int start = 0; start < inner; start += T) {
        int along = start + tx, down = start + ty;
        tile[ty][tx] = row < rows && start + tx < inner ? in[row * inner + start + tx] : 0;
        tile[ty][tx] = col < cols && start + ty < inner ? in[(start + ty) * cols + col] : 0;
        if (row < rows && start + tx < inner) flat[ty * T + tx] = in[row * inner + start + tx];
        if (start + ty < inner && col < cols) flat[ty * T + tx] = in[(start + ty) * cols + col];
        if (col < cols && start + ty < inner) tile[ty][tx] = in[ty * cols + tx];
        for (int k = 0; k < T; k++) {
            sum += tile[ty][k] * tile[k][tx];
            sum += flat[ty * T + k] * flat[k * T + tx];
        }
    }
    if (row < rows && col < cols) out[row * cols + col] = sum;
    if (col < cols && row < rows) out[col + row * cols] = sum;
    if (ty < rows && tx < cols) out[ty * cols + tx] = sum;
}

void host(float* from, float* to, int n)
{
    int bytes = n * n * sizeof(float), bytes2 = sizeof(float) * n * n, blocks = (n + T - 1) / T;
    cudaMalloc((void**)&to, n * n * sizeof(float));
    cudaMalloc(&to, sizeof(float) * n * n);
    cudaMalloc((void**)&to, bytes);
    cudaMemcpy(to, from, n * n * sizeof(float), cudaMemcpyHostToDevice);
    cudaMemcpy(to, from, n * n * sizeof(float), cudaMemcpyDeviceToHost);
    cudaMemcpy(to, from, sizeof(float) * n * n, cudaMemcpyHostToDevice);
    cudaMemcpy(to, from, sizeof(float) * n * n, cudaMemcpyDeviceToHost);
    cudaMemcpy(to, from, bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToHost);
    dim3 block(T, T), block2(T, T, 1), whole(n, n), one(1, 1);
    dim3 grid((n + T - 1) / T, (n + T - 1) / T), grid2((n - 1) / T + 1, (n - 1) / T + 1, 1);
    dim3 grid3(ceil(n / (float)T), ceil(n / (float)T)), grid4(ceil((float)n / T), ceil((float)n / T), 1);
    dim3 flat((n * n + T - 1) / T), flat2((n * n + 256 - 1) / 256);
    cudaFree(to);
}
