# More solutions to the tiled assignment. README.md describes the keys.
- id: tile-count-from-the-height
  kernel_prelude: &tile "#define TILE 16\n"
  kernel: |
    __shared__ float Ms[TILE][TILE], Ns[TILE][TILE];
    int tx = threadIdx.x, ty = threadIdx.y;
    int row = blockIdx.y * TILE + ty, col = blockIdx.x * TILE + tx;
    float sum = 0;
    for (int start = 0; start < P.height; start += TILE) {
        Ms[ty][tx] = row < M.height && start + tx < M.width ? M.elements[row * M.width + start + tx] : 0;
        Ns[ty][tx] = col < N.width && start + ty < N.height ? N.elements[(start + ty) * N.width + col] : 0;
        __syncthreads();
        for (int k = 0; k < TILE; k++) sum += Ms[ty][k] * Ns[k][tx];
        __syncthreads();
    }
    if (row < P.height && col < P.width) P.elements[row * P.width + col] = sum;
  launch: MatrixMulKernel<<<dim3((P.width + TILE - 1) / TILE, (P.height + TILE - 1) / TILE), dim3(TILE, TILE)>>>(Md, Nd, Pd);
  expect: {demo: some, cuda_calls: full, thread_ids: some, tiling: full}
  finding: missing-terms

- id: grid-rounded-by-the-inner-side
  kernel_prelude: *tile
  kernel: |
    __shared__ float Ms[TILE][TILE], Ns[TILE][TILE];
    int tx = threadIdx.x, ty = threadIdx.y;
    int row = blockIdx.y * TILE + ty, col = blockIdx.x * TILE + tx;
    float sum = 0;
    for (int start = 0; start < M.width; start += TILE) {
        Ms[ty][tx] = row < M.height && start + tx < M.width ? M.elements[row * M.width + start + tx] : 0;
        Ns[ty][tx] = col < N.width && start + ty < N.height ? N.elements[(start + ty) * N.width + col] : 0;
        __syncthreads();
        for (int k = 0; k < TILE; k++) sum += Ms[ty][k] * Ns[k][tx];
        __syncthreads();
    }
    if (row < P.height && col < P.width) P.elements[row * P.width + col] = sum;
  launch: MatrixMulKernel<<<dim3((M.width + TILE - 1) / TILE, (P.height + TILE - 1) / TILE), dim3(TILE, TILE)>>>(Md, Nd, Pd);
  expect: {demo: some, cuda_calls: some, thread_ids: full, tiling: full}
  finding: bad-launch
  at: "<<<"

- id: register-tiles-with-sizes-in-its-own-order
  parameters: const float* a, const float* b, float* c, int rows, int cols, int inner
  kernel: |
    int row = (blockIdx.y * blockDim.y + threadIdx.y) * 4, col = (blockIdx.x * blockDim.x + threadIdx.x) * 4;
    float sums[4][4] = {};
    for (int k = 0; k < inner; k++) {
        float left[4], right[4];
        for (int i = 0; i < 4; i++) {
            left[i] = row + i < rows ? a[(row + i) * inner + k] : 0;
            right[i] = col + i < cols ? b[k * cols + col + i] : 0;
        }
        for (int i = 0; i < 16; i++) sums[i / 4][i % 4] += left[i / 4] * right[i % 4];
    }
    for (int i = 0; i < 16; i++)
        if (row + i / 4 < rows && col + i % 4 < cols) c[(row + i / 4) * cols + col + i % 4] = sums[i / 4][i % 4];
  launch: |
    MatrixMulKernel<<<dim3((P.width + 31) / 32, (P.height + 31) / 32), dim3(8, 8)>>>(
        Md.elements, Nd.elements, Pd.elements, P.height, P.width, M.width);
  expect: {demo: full, cuda_calls: full, thread_ids: full, tiling: full}
  measured: {loads_per_element: 16}

- id: few-loads-because-it-skips-the-work
  kernel: |
    int row = blockIdx.y * 16 + threadIdx.y, col = blockIdx.x * 16 + threadIdx.x;
    if (row < P.height && col < P.width) P.elements[row * P.width + col] = M.elements[row * M.width] * N.elements[col];
  launch: MatrixMulKernel<<<dim3((P.width + 15) / 16, (P.height + 15) / 16), dim3(16, 16)>>>(Md, Nd, Pd);
  expect: {demo: zero, cuda_calls: full, thread_ids: some, tiling: zero}
  finding: missing-terms
