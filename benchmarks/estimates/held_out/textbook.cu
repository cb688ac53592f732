// One cell a thread, with tiles. SWAPPED exchanges the roles of x and y, and PADDING widens the tiles' rows.
__global__ void textbook(const TYPE* m, const TYPE* n, TYPE* p, int rows, int inner, int cols)
{
    __shared__ TYPE a[TILE][TILE + PADDING], b[TILE][TILE + PADDING];
    int i = SWAPPED ? threadIdx.x : threadIdx.y, j = SWAPPED ? threadIdx.y : threadIdx.x;
    int row = blockIdx.y * TILE + i, col = blockIdx.x * TILE + j;
    TYPE sum = 0;
    for (int phase = 0; phase < (inner + TILE - 1) / TILE; phase++) {
        if (row < rows && phase * TILE + j < inner) a[i][j] = m[row * inner + phase * TILE + j];
        else a[i][j] = 0;
        if (col < cols && phase * TILE + i < inner) b[i][j] = n[(phase * TILE + i) * cols + col];
        else b[i][j] = 0;
        __syncthreads();
        for (int k = 0; k < TILE; k++) sum += a[i][k] * b[k][j];
        __syncthreads();
    }
    if (row < rows && col < cols) p[row * cols + col] = sum;
}

void matmul(const TYPE* m, const TYPE* n, TYPE* p, int rows, int inner, int cols)
{
    textbook<<<dim3((cols + TILE - 1) / TILE, (rows + TILE - 1) / TILE), dim3(TILE, TILE)>>>(m, n, p, rows, inner, cols);
}
