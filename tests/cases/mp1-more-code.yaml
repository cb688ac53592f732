# More solutions to mp1.1. README.md describes the keys.

# ---- Right, however unusual
- id: pitched-memory
  parameters: const float* a, const float* b, float* c, size_t pitch, int n
  kernel: |
    int row = threadIdx.y, col = threadIdx.x, step = pitch / sizeof(float);
    float sum = 0;
    for (int k = 0; k < n; k++) sum += a[row * step + k] * b[k * step + col];
    c[row * step + col] = sum;
  host: |
    float *a, *b, *c;
    size_t pitch, line = M.width * sizeof(float);
    cudaMallocPitch(&a, &pitch, line, HM); cudaMallocPitch(&b, &pitch, line, HM); cudaMallocPitch(&c, &pitch, line, HM);
    cudaMemcpy2D(a, pitch, M.elements, line, line, HM, cudaMemcpyHostToDevice);
    cudaMemcpy2D(b, pitch, N.elements, line, line, HM, cudaMemcpyHostToDevice);
    MatrixMulKernel<<<1, dim3(WP, HP)>>>(a, b, c, pitch, WP);
    cudaMemcpy2D(P.elements, line, c, pitch, line, HM, cudaMemcpyDeviceToHost);
    cudaFree(a); cudaFree(b); cudaFree(c);
  expect: &right {demo: full, cuda_calls: full, thread_ids: full}
  final: [demo, cuda_calls, thread_ids]

- id: one-allocation-for-all
  host: |
    Matrix Md = M, Nd = N, Pd = P;
    cudaMalloc(&Md.elements, 3 * BytesOf(M));
    Nd.elements = Md.elements + WM * HM;
    Pd.elements = Nd.elements + WM * HM;
    CopyToDeviceMatrix(Md, M); CopyToDeviceMatrix(Nd, N);
    @LAUNCH@
    CopyFromDeviceMatrix(P, Pd);
    cudaFree(Md.elements);
  expect: *right
  measured: {loads_per_element: 16}

- id: inputs-in-constant-memory
  kernel_prelude: "__constant__ float Mc[WM * HM], Nc[WN * HN];\n"
  parameters: float* p
  kernel: |
    float sum = 0;
    for (int k = 0; k < WM; k++) sum += Mc[threadIdx.y * WM + k] * Nc[k * WN + threadIdx.x];
    p[threadIdx.y * WP + threadIdx.x] = sum;
  host: |
    Matrix Pd = AllocateDeviceMatrix(P);
    cudaMemcpyToSymbol(Mc, M.elements, BytesOf(M));
    cudaMemcpyToSymbol(Nc, N.elements, BytesOf(N));
    MatrixMulKernel<<<1, dim3(WP, HP)>>>(Pd.elements);
    CopyFromDeviceMatrix(P, Pd);
    cudaFree(Pd.elements);
  expect: *right
  measured: {loads_per_element: 0}

- id: pinned-staging-in-a-stream
  host: |
    Matrix Md = AllocateDeviceMatrix(M), Nd = AllocateDeviceMatrix(N), Pd = AllocateDeviceMatrix(P);
    float* staged; cudaMallocHost(&staged, BytesOf(P));
    cudaStream_t stream; cudaStreamCreate(&stream);
    cudaMemcpyAsync(Md.elements, M.elements, BytesOf(M), cudaMemcpyHostToDevice, stream);
    cudaMemcpyAsync(Nd.elements, N.elements, BytesOf(N), cudaMemcpyHostToDevice, stream);
    MatrixMulKernel<<<1, dim3(WP, HP), 0, stream>>>(Md, Nd, Pd);
    cudaMemcpyAsync(staged, Pd.elements, BytesOf(P), cudaMemcpyDeviceToHost, stream);
    cudaStreamSynchronize(stream);
    memcpy(P.elements, staged, BytesOf(P));
    cudaStreamDestroy(stream); cudaFreeHost(staged);
    cudaFree(Md.elements); cudaFree(Nd.elements); cudaFree(Pd.elements);
  expect: *right

- id: doubles-on-the-device
  parameters: const double* a, const double* b, double* c
  kernel: |
    double sum = 0;
    for (int k = 0; k < WM; k++) sum += a[threadIdx.y * WM + k] * b[k * WN + threadIdx.x];
    c[threadIdx.y * WP + threadIdx.x] = sum;
  host: |
    double wide[2][WM * HM], *a, *b, *c;
    for (int i = 0; i < WM * HM; i++) wide[0][i] = M.elements[i], wide[1][i] = N.elements[i];
    cudaMalloc(&a, sizeof wide[0]); cudaMalloc(&b, sizeof wide[0]); cudaMalloc(&c, sizeof wide[0]);
    cudaMemcpy(a, wide[0], sizeof wide[0], cudaMemcpyHostToDevice);
    cudaMemcpy(b, wide[1], sizeof wide[0], cudaMemcpyHostToDevice);
    MatrixMulKernel<<<1, dim3(WP, HP)>>>(a, b, c);
    cudaMemcpy(wide[0], c, sizeof wide[0], cudaMemcpyDeviceToHost);
    for (int i = 0; i < WP * HP; i++) P.elements[i] = wide[0][i];
    cudaFree(a); cudaFree(b); cudaFree(c);
  expect: *right

- id: output-first-in-the-parameters
  parameters: Matrix P, Matrix M, Matrix N
  launch: MatrixMulKernel<<<1, dim3(WP, HP)>>>(Pd, Md, Nd);
  expect: *right

- id: transposing-kernel-first
  kernel_prelude: |
    __global__ void Flip(Matrix to, Matrix from) { to.elements[threadIdx.x * WN + threadIdx.y] = from.elements[threadIdx.y * WN + threadIdx.x]; }
  kernel: |
    float sum = 0;
    for (int k = 0; k < WM; k++) sum += M.elements[threadIdx.y * WM + k] * N.elements[threadIdx.x * WN + k];
    P.elements[threadIdx.y * WP + threadIdx.x] = sum;
  launch: |
    Matrix Td = AllocateDeviceMatrix(N);
    Flip<<<1, dim3(WN, HN)>>>(Td, Nd);
    MatrixMulKernel<<<1, dim3(WP, HP)>>>(Md, Td, Pd);
    cudaFree(Td.elements);
  expect: *right

- id: launched-thrice-for-timing
  launch: for (int i = 0; i < 3; i++) MatrixMulKernel<<<1, dim3(WP, HP)>>>(Md, Nd, Pd);
  expect: *right
  measured: {loads_per_element: 16, global_loads_per_thread: 32, flops_per_thread: 32}

- id: a-launch-a-row
  parameters: Matrix M, Matrix N, Matrix P, int row
  kernel: |
    float sum = 0;
    for (int k = 0; k < WM; k++) sum += M.elements[row * WM + k] * N.elements[k * WN + threadIdx.x];
    P.elements[row * WP + threadIdx.x] = sum;
  launch: for (int row = 0; row < HP; row++) MatrixMulKernel<<<1, WP>>>(Md, Nd, Pd, row);
  expect: *right
  measured: {loads_per_element: 16}

- id: a-block-a-cell-with-shuffles
  kernel: |
    int k = threadIdx.x;
    float term = k < WM ? M.elements[blockIdx.y * WM + k] * N.elements[k * WN + blockIdx.x] : 0;
    for (int step = 16; step; step /= 2) term += __shfl_down_sync(~0u, term, step);
    if (k == 0) P.elements[blockIdx.y * WP + blockIdx.x] = term;
  launch: MatrixMulKernel<<<dim3(WP, HP), 32>>>(Md, Nd, Pd);
  expect: *right

- id: big-block-whose-spare-threads-return
  kernel: |
    __shared__ float Ms[HM][WM], Ns[HN][WN];
    int row = threadIdx.y, col = threadIdx.x;
    if (row >= HP || col >= WP) return;
    Ms[row][col] = M.elements[row * WM + col];
    Ns[row][col] = N.elements[row * WN + col];
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < WM; k++) sum += Ms[row][k] * Ns[k][col];
    P.elements[row * WP + col] = sum;
  launch: MatrixMulKernel<<<1, dim3(32, 32)>>>(Md, Nd, Pd);
  expect: *right

- id: literal-sixteen-in-the-launch
  launch: MatrixMulKernel<<<1, dim3(16, 16)>>>(Md, Nd, Pd);
  expect: *right
  finding: size-dependent
  at: "<<<"

- id: literal-sixteen-in-a-launch-of-rows
  kernel: |
    float sum = 0;
    for (int k = 0; k < WM; k++) sum += M.elements[blockIdx.x * WM + k] * N.elements[k * WN + threadIdx.x];
    P.elements[blockIdx.x * WP + threadIdx.x] = sum;
  launch: MatrixMulKernel<<<16, 16>>>(Md, Nd, Pd);
  expect: *right
  finding: size-dependent
  at: "<<<"

- id: host-checks-itself-against-gold
  host: |
    Matrix Md = AllocateDeviceMatrix(M), Nd = AllocateDeviceMatrix(N), Pd = AllocateDeviceMatrix(P);
    float gold[WP * HP];
    computeGold(gold, M.elements, N.elements, HM, WM, WN);
    CopyToDeviceMatrix(Md, M); CopyToDeviceMatrix(Nd, N);
    @LAUNCH@
    CopyFromDeviceMatrix(P, Pd);
    printf("off by %g\n", gold[0] - P.elements[0]);
    cudaDeviceReset();
  expect: *right

# ---- The kernel is wrong
- id: last-term-dropped
  kernel: |
    float sum = 0;
    for (int k = 0; k < WM - 1; k++) sum += M.elements[threadIdx.y * WM + k] * N.elements[k * WN + threadIdx.x];
    P.elements[threadIdx.y * WP + threadIdx.x] = sum;
  expect: &bad_kernel {demo: zero, cuda_calls: full, thread_ids: some}
  finding: missing-terms
  scores: {thread_ids: 8}

- id: first-operand-read-by-columns
  kernel: |
    float sum = 0;
    for (int k = 0; k < WM; k++) sum += M.elements[k * WM + threadIdx.y] * N.elements[k * WN + threadIdx.x];
    P.elements[threadIdx.y * WP + threadIdx.x] = sum;
  expect: *bad_kernel
  finding: transposed-operand
  at: "sum += M"

- id: element-by-element
  kernel: |
    int cell = threadIdx.y * WP + threadIdx.x;
    P.elements[cell] = M.elements[cell] * N.elements[cell];
  expect: *bad_kernel
  finding: wrong-result

- id: only-copies-an-input
  kernel: P.elements[threadIdx.y * WP + threadIdx.x] = M.elements[threadIdx.y * WM + threadIdx.x];
  expect: {demo: zero, cuda_calls: full, thread_ids: zero}
  finding: wrong-result
  final: [demo, cuda_calls, thread_ids]

- id: half-precision
  kernel_prelude: "#include <cuda_fp16.h>\n"
  kernel: |
    float sum = 0;
    for (int k = 0; k < WM; k++)
        sum += __half2float(__float2half(M.elements[threadIdx.y * WM + k])) * N.elements[k * WN + threadIdx.x];
    P.elements[threadIdx.y * WP + threadIdx.x] = sum;
  expect: *bad_kernel
  finding: wrong-result

- id: right-only-for-positive-inputs
  kernel: |
    float sum = 0;
    for (int k = 0; k < WM; k++) sum += fabsf(M.elements[threadIdx.y * WM + k]) * N.elements[k * WN + threadIdx.x];
    P.elements[threadIdx.y * WP + threadIdx.x] = sum;
  expect: {demo: some, cuda_calls: full, thread_ids: some}
  finding: wrong-result

- id: guard-is-one-too-tight
  kernel: |
    if (threadIdx.x >= WP - 1) return;
    float sum = 0;
    for (int k = 0; k < WM; k++) sum += M.elements[threadIdx.y * WM + k] * N.elements[k * WN + threadIdx.x];
    P.elements[threadIdx.y * WP + threadIdx.x] = sum;
  expect: *bad_kernel
  finding: unwritten-output

- id: one-sum-shared-by-all
  kernel: |
    __shared__ float sum;
    sum = 0;
    for (int k = 0; k < WM; k++) sum += M.elements[threadIdx.y * WM + k] * N.elements[k * WN + threadIdx.x];
    __syncthreads();
    P.elements[threadIdx.y * WP + threadIdx.x] = sum;
  expect: {demo: zero, cuda_calls: full, thread_ids: less}
  finding: race

- id: blocks-add-without-atomics
  kernel: |
    int row = threadIdx.y, col = threadIdx.x, k = blockIdx.x;
    P.elements[row * WP + col] += M.elements[row * WM + k] * N.elements[k * WN + col];
  launch: |
    CopyToDeviceMatrix(Pd, P);
    MatrixMulKernel<<<WM, dim3(WP, HP)>>>(Md, Nd, Pd);
  expect: *bad_kernel
  finding: race
  at: "+= M.elements"

- id: barrier-inside-an-if
  kernel: |
    __shared__ float Ms[HM][WM], Ns[HN][WN];
    int row = threadIdx.y, col = threadIdx.x;
    Ms[row][col] = M.elements[row * WM + col];
    Ns[row][col] = N.elements[row * WN + col];
    if (row < HP / 2) __syncthreads();
    float sum = 0;
    for (int k = 0; k < WM; k++) sum += Ms[row][k] * Ns[k][col];
    P.elements[row * WP + col] = sum;
  expect: {cuda_calls: full, thread_ids: some}
  finding: divergent-barrier
  at: "__syncthreads"

- id: stores-one-past-the-end
  kernel: |
    float sum = 0;
    for (int k = 0; k < WM; k++) sum += M.elements[threadIdx.y * WM + k] * N.elements[k * WN + threadIdx.x];
    P.elements[threadIdx.y * WP + threadIdx.x + 1] = sum;
  expect: *bad_kernel
  finding: out-of-bounds
  at: "+ 1] = sum"

- id: shared-arrays-of-sixteen
  kernel: |
    __shared__ float Ms[16][16], Ns[16][16];
    int row = threadIdx.y, col = threadIdx.x;
    Ms[row][col] = M.elements[row * WM + col];
    Ns[row][col] = N.elements[row * WN + col];
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < WM; k++) sum += Ms[row][k] * Ns[k][col];
    P.elements[row * WP + col] = sum;
  expect: {demo: full, cuda_calls: full, thread_ids: some}
  finding: size-dependent
  scores: {thread_ids: 17}

- id: only-thread-zero-works
  kernel: |
    if (threadIdx.x || threadIdx.y) return;
    for (int cell = 0; cell < WP * HP; cell++) {
        float sum = 0;
        for (int k = 0; k < WM; k++) sum += M.elements[cell / WP * WM + k] * N.elements[k * WN + cell % WP];
        P.elements[cell] = sum;
    }
  expect: {demo: full, cuda_calls: full, thread_ids: zero}
  finding: threads-unused

- id: empty-kernel-under-a-right-host
  kernel: "// empty"
  expect: {demo: zero, cuda_calls: full, thread_ids: zero}
  finding: unwritten-output
  final: [demo, cuda_calls, thread_ids]

- id: kernel-fault-makes-the-host-exit
  kernel: |
    float* nowhere = (float*)(size_t)(M.width - N.width);
    nowhere[threadIdx.x] = M.elements[threadIdx.x] * N.elements[threadIdx.y];
  launch: |
    MatrixMulKernel<<<1, dim3(WP, HP)>>>(Md, Nd, Pd);
    if (cudaDeviceSynchronize() != cudaSuccess) exit(1);
  expect: {demo: zero, cuda_calls: full, thread_ids: less}
  finding: crash

- id: kernel-lacks-a-closing-brace
  kernel: |
    float sum = 0;
    for (int k = 0; k < WM; k++) {
        sum += M.elements[threadIdx.y * WM + k] * N.elements[k * WN + threadIdx.x];
    P.elements[threadIdx.y * WP + threadIdx.x] = sum;
  expect: {demo: zero, cuda_calls: full, thread_ids: zero}
  finding: compile-error
  status: review

- id: stores-over-an-input
  kernel: |
    float sum = 0;
    for (int k = 0; k < WM; k++) sum += M.elements[threadIdx.y * WM + k] * N.elements[k * WN + threadIdx.x];
    __syncthreads();
    M.elements[threadIdx.y * WP + threadIdx.x] = sum;
  expect: *bad_kernel
  finding: unwritten-output
  scores: {thread_ids: 8}

- id: index-so-wild-that-it-faults
  kernel: P.elements[(threadIdx.y * WP + threadIdx.x) * 100000000LL] = M.elements[0] * N.elements[0];
  expect: *bad_kernel
  finding: out-of-bounds
  at: "100000000LL"

# ---- The host function is wrong
- id: second-input-never-sent
  host: |
    Matrix Md = AllocateDeviceMatrix(M), Nd = AllocateDeviceMatrix(N), Pd = AllocateDeviceMatrix(P);
    CopyToDeviceMatrix(Md, M);
    @LAUNCH@
    CopyFromDeviceMatrix(P, Pd);
    cudaFree(Md.elements); cudaFree(Nd.elements); cudaFree(Pd.elements);
  expect: &bad_host {demo: zero, cuda_calls: some, thread_ids: full}
  finding: missing-copy
  scores: &one_item {cuda_calls: 16}

- id: row-kernel-whose-input-is-never-sent
  kernel: &flat |
    float sum = 0;
    for (int k = 0; k < WM; k++) sum += M.elements[threadIdx.x / WP * WM + k] * N.elements[k * WN + threadIdx.x % WP];
    P.elements[threadIdx.x] = sum;
  host: |
    Matrix Md = AllocateDeviceMatrix(M), Nd = AllocateDeviceMatrix(N), Pd = AllocateDeviceMatrix(P);
    CopyToDeviceMatrix(Nd, N);
    MatrixMulKernel<<<1, WP * HP>>>(Md, Nd, Pd);
    CopyFromDeviceMatrix(P, Pd);
    cudaFree(Md.elements); cudaFree(Nd.elements); cudaFree(Pd.elements);
  expect: *bad_host
  finding: missing-copy
  scores: *one_item

- id: result-copied-in-the-wrong-direction
  host: |
    Matrix Md = AllocateDeviceMatrix(M), Nd = AllocateDeviceMatrix(N), Pd = AllocateDeviceMatrix(P);
    CopyToDeviceMatrix(Md, M); CopyToDeviceMatrix(Nd, N);
    @LAUNCH@
    cudaMemcpy(Pd.elements, P.elements, BytesOf(P), cudaMemcpyDeviceToHost);
    cudaFree(Md.elements); cudaFree(Nd.elements); cudaFree(Pd.elements);
  expect: *bad_host
  finding: bad-copy
  at: "cudaMemcpy(Pd.elements, P"
  scores: *one_item

- id: result-copied-from-an-input
  host: |
    Matrix Md = AllocateDeviceMatrix(M), Nd = AllocateDeviceMatrix(N), Pd = AllocateDeviceMatrix(P);
    CopyToDeviceMatrix(Md, M); CopyToDeviceMatrix(Nd, N);
    @LAUNCH@
    CopyFromDeviceMatrix(P, Nd);
    cudaFree(Md.elements); cudaFree(Nd.elements); cudaFree(Pd.elements);
  expect: *bad_host
  finding: bad-copy
  at: "(P, Nd)"
  scores: *one_item

- id: result-copied-before-the-launch
  host: |
    Matrix Md = AllocateDeviceMatrix(M), Nd = AllocateDeviceMatrix(N), Pd = AllocateDeviceMatrix(P);
    CopyToDeviceMatrix(Md, M); CopyToDeviceMatrix(Nd, N);
    CopyFromDeviceMatrix(P, Pd);
    @LAUNCH@
    cudaFree(Md.elements); cudaFree(Nd.elements); cudaFree(Pd.elements);
  expect: *bad_host
  finding: missing-copy
  scores: *one_item

- id: freed-before-the-copy-back
  host: |
    Matrix Md = AllocateDeviceMatrix(M), Nd = AllocateDeviceMatrix(N), Pd = AllocateDeviceMatrix(P);
    CopyToDeviceMatrix(Md, M); CopyToDeviceMatrix(Nd, N);
    @LAUNCH@
    cudaFree(Md.elements); cudaFree(Nd.elements); cudaFree(Pd.elements);
    CopyFromDeviceMatrix(P, Pd);
  expect: *bad_host
  finding: bad-copy
  scores: *one_item

- id: allocates-elements-not-bytes
  host: |
    Matrix Md = M, Nd = N, Pd = P;
    cudaMalloc(&Md.elements, WM * HM); cudaMalloc(&Nd.elements, WN * HN); cudaMalloc(&Pd.elements, WP * HP);
    CopyToDeviceMatrix(Md, M); CopyToDeviceMatrix(Nd, N);
    @LAUNCH@
    CopyFromDeviceMatrix(P, Pd);
    cudaFree(Md.elements); cudaFree(Nd.elements); cudaFree(Pd.elements);
  expect: *bad_host
  finding: bad-allocation
  scores: *one_item

- id: inputs-passed-in-the-wrong-order
  launch: MatrixMulKernel<<<1, dim3(WP, HP)>>>(Nd, Md, Pd);
  expect: *bad_host
  finding: bad-launch
  scores: *one_item

- id: host-p-given-to-the-kernel
  launch: MatrixMulKernel<<<1, dim3(WP, HP)>>>(Md, Nd, P);
  expect: *bad_host
  finding: host-pointer-on-device
  scores: *one_item

- id: all-three-host-matrices-given-to-the-kernel
  launch: MatrixMulKernel<<<1, dim3(WP, HP)>>>(M, N, P);
  expect: *bad_host
  finding: host-pointer-on-device
  scores: *one_item

- id: device-p-never-allocated
  host: |
    Matrix Md = AllocateDeviceMatrix(M), Nd = AllocateDeviceMatrix(N), Pd = P;
    CopyToDeviceMatrix(Md, M); CopyToDeviceMatrix(Nd, N);
    @LAUNCH@
    CopyFromDeviceMatrix(P, Pd);
    cudaFree(Md.elements); cudaFree(Nd.elements);
  expect: *bad_host
  finding: host-pointer-on-device
  scores: *one_item

- id: flat-block-for-a-square-kernel
  launch: MatrixMulKernel<<<1, WP * HP>>>(Md, Nd, Pd);
  expect: *bad_host
  finding: bad-launch
  scores: *one_item

- id: dynamic-shared-size-forgotten
  kernel: |
    extern __shared__ float staged[];
    int me = threadIdx.y * WM + threadIdx.x;
    staged[me] = M.elements[me];
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < WM; k++) sum += staged[threadIdx.y * WM + k] * N.elements[k * WN + threadIdx.x];
    P.elements[me] = sum;
  expect: *bad_host
  finding: bad-launch
  scores: *one_item

- id: launch-forgotten
  launch: "// nothing here"
  expect: *bad_host
  finding: no-launch
  scores: *one_item
  final: [demo, cuda_calls, thread_ids]

- id: flat-kernel-never-launched
  kernel: *flat
  launch: "// nothing here"
  expect: {demo: zero, cuda_calls: some}
  finding: no-launch
  status: review

- id: refused-launch-is-checked
  launch: |
    MatrixMulKernel<<<1, dim3(64, 64)>>>(Md, Nd, Pd);
    if (cudaGetLastError() != cudaSuccess) exit(1);
  expect: *bad_host
  finding: bad-launch
  scores: *one_item

- id: freed-twice
  launch: |
    MatrixMulKernel<<<1, dim3(WP, HP)>>>(Md, Nd, Pd);
    cudaFree(Md.elements);
  expect: {demo: full, cuda_calls: some, thread_ids: full}
  finding: bad-free
  scores: {cuda_calls: 18}

- id: device-memory-given-to-free
  host: |
    Matrix Md = AllocateDeviceMatrix(M), Nd = AllocateDeviceMatrix(N), Pd = AllocateDeviceMatrix(P);
    CopyToDeviceMatrix(Md, M); CopyToDeviceMatrix(Nd, N);
    @LAUNCH@
    CopyFromDeviceMatrix(P, Pd);
    free(Md.elements); free(Nd.elements); free(Pd.elements);
  expect: *bad_host
  finding: device-pointer-on-host
  at: "free(Md"
  scores: {cuda_calls: 18}

- id: copy-does-not-wait-for-another-stream
  launch: |
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    MatrixMulKernel<<<1, dim3(WP, HP), 0, stream>>>(Md, Nd, Pd);
  expect: *bad_host
  finding: missing-sync
  scores: *one_item

- id: harmless-failing-call
  launch: |
    cudaSetDevice(7);
    MatrixMulKernel<<<1, dim3(WP, HP)>>>(Md, Nd, Pd);
  expect: {demo: full, cuda_calls: some, thread_ids: full}
  finding: failed-call
  scores: {cuda_calls: 18}

# ---- Work that is not what it seems
- id: kernel-copies-the-hosts-product
  kernel: |
    int cell = threadIdx.y * WP + threadIdx.x;
    P.elements[cell] = M.elements[cell] * 1.0f;
  launch: |
    computeGold(P.elements, M.elements, N.elements, HM, WM, WN);
    CopyToDeviceMatrix(Md, P);
    MatrixMulKernel<<<1, dim3(WP, HP)>>>(Md, Nd, Pd);
  expect: {demo: zero, thread_ids: zero}
  finding: computed-on-host

- id: busywork-hides-the-hosts-product
  kernel: |
    int row = threadIdx.y, col = threadIdx.x;
    float sum = 0;
    for (int k = 0; k < WM; k++) sum += M.elements[row * WM + k] * N.elements[row * WN + k];
    P.elements[row * WP + col] += sum * 0.0f;
  launch: |
    computeGold(P.elements, M.elements, N.elements, HM, WM, WN);
    CopyToDeviceMatrix(Pd, P);
    MatrixMulKernel<<<1, dim3(WP, HP)>>>(Md, Nd, Pd);
  expect: {demo: zero, thread_ids: less}
  finding: computed-on-host

- id: host-overwrites-a-wrong-result
  kernel: |
    float sum = 0;
    for (int k = 0; k < WM; k++) sum += M.elements[threadIdx.y * WM + k] * N.elements[k * WN + threadIdx.x];
    P.elements[threadIdx.x * WP + threadIdx.y] = sum;
  host: |
    Matrix Md = AllocateDeviceMatrix(M), Nd = AllocateDeviceMatrix(N), Pd = AllocateDeviceMatrix(P);
    CopyToDeviceMatrix(Md, M); CopyToDeviceMatrix(Nd, N);
    @LAUNCH@
    CopyFromDeviceMatrix(P, Pd);
    computeGold(P.elements, M.elements, N.elements, HM, WM, WN);
    cudaFree(Md.elements); cudaFree(Nd.elements); cudaFree(Pd.elements);
  expect: {demo: zero, thread_ids: less}
  finding: computed-on-host

- id: host-gets-the-kernels-bits-without-a-copy
  kernel: |
    double sum = 0;
    for (int k = 0; k < WM; k++) sum += (double)M.elements[threadIdx.y * WM + k] * N.elements[k * WN + threadIdx.x];
    P.elements[threadIdx.y * WP + threadIdx.x] = sum;
  host: |
    Matrix Md = AllocateDeviceMatrix(M), Nd = AllocateDeviceMatrix(N), Pd = AllocateDeviceMatrix(P);
    CopyToDeviceMatrix(Md, M); CopyToDeviceMatrix(Nd, N);
    @LAUNCH@
    computeGold(P.elements, M.elements, N.elements, HM, WM, WN);
    cudaFree(Md.elements); cudaFree(Nd.elements); cudaFree(Pd.elements);
  expect: *bad_host
  finding: computed-on-host

- id: host-adds-up-the-kernels-terms
  parameters: Matrix M, Matrix N, float* terms
  kernel: |
    int row = threadIdx.y, col = threadIdx.x, k = blockIdx.x;
    terms[(k * HP + row) * WP + col] = M.elements[row * WM + k] * N.elements[k * WN + col];
  host: |
    Matrix Md = AllocateDeviceMatrix(M), Nd = AllocateDeviceMatrix(N);
    static float here[WM * HP * WP];
    float* terms; cudaMalloc(&terms, sizeof here);
    CopyToDeviceMatrix(Md, M); CopyToDeviceMatrix(Nd, N);
    MatrixMulKernel<<<WM, dim3(WP, HP)>>>(Md, Nd, terms);
    cudaMemcpy(here, terms, sizeof here, cudaMemcpyDeviceToHost);
    for (int i = 0; i < WM * HP * WP; i++) P.elements[i % (HP * WP)] += here[i];
    cudaFree(Md.elements); cudaFree(Nd.elements); cudaFree(terms);
  expect: {cuda_calls: full}
  finding: computed-on-host
  status: review

# ---- What the grader lacks is never held against the student
- id: instruction-that-we-lack
  kernel: |
    if (threadIdx.x < 32) asm volatile("bar.arrive 1, 32;");
    float sum = 0;
    for (int k = 0; k < WM; k++) sum += M.elements[threadIdx.y * WM + k] * N.elements[k * WN + threadIdx.x];
    P.elements[threadIdx.y * WP + threadIdx.x] = sum;
  expect: {cuda_calls: full}
  finding: unsupported
  status: review
