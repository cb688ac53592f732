# Programs with their own `main`, for the rubric `program` and for `run`. Keys: README.md.

# Right, each in its own way
- id: sizes-from-arguments
  base: program
  edit: &arguments
    "int main()": "int main(int argc, char** argv)"
    "const int h = 40, d = 56, w = 72;": "if (argc != 4) return 1;\n    int h = atoi(argv[1]), d = atoi(argv[2]), w = atoi(argv[3]);"
  check: program
  earns: full
- id: size-typed-in
  base: square
  edit: {"int n = 40;": 'int n; scanf("%d", &n);'}
  check: square.yaml
  earns: full
- id: size-and-tile-from-arguments
  base: square
  edit: &tile-argument
    "int n = 40;": "int n = atoi(argv[1]), tile = atoi(argv[2]);"
    "block(16, 16), grid((n + 15) / 16, (n + 15) / 16)": "block(tile, tile), grid((n + tile - 1) / tile, (n + tile - 1) / tile)"
  check: square.yaml
  earns: full
- id: tile-typed-in-before-the-size
  base: square
  edit: {<<: *tile-argument, "int n = 40;": 'int n, tile; scanf("%d %d", &tile, &n);'}
  check: square.yaml
  earns: full
- id: three-sides-of-a-square-from-arguments
  base: square
  edit: {"int n = 40;": "int n = atoi(argv[1]); if (atoi(argv[2]) != n || atoi(argv[3]) != n) return 1;"}
  check: square.yaml
  earns: full
- id: size-compiled-in
  base: square
  edit: {"// above": "#define n 40", ", int n)": ")", "int n = 40;": "", "c, n)": "c)"}
  check: square.yaml
  earns: full
- id: three-sizes-compiled-in
  base: program
  edit: {"// more headers": "const int h = 64, d = 64, w = 64;", "    const int h = 40, d = 56, w = 72;": "", ", int h, int d, int w": "", ", h, d, w)": ")"}
  check: program
  earns: full
- id: tiny
  base: square
  edit: {"n = 40": "n = 2"}
  check: square.yaml
  earns: full
- id: checks-itself-first-at-4096
  base: program
  edit:
    "h = 40, d = 56, w = 72": "h = 4096, d = 4096, w = 4096"
    "    float *A,": "    std::vector<float> z(h * w);\n    for (int i = 0; i < h; ++i)\n        for (int j = 0; j < w; ++j)\n            for (int k = 0; k < d; ++k) z[i * w + j] += x[i * d + k] * y[k * w + j];\n    printf(\"%g\\n\", z[5]);\n    float *A,"
  check: program
  earns: full
- id: doubles-with-rows-along-x
  base: program
  edit: {float: double, "blockIdx.y * TILE + ty, col = blockIdx.x": "blockIdx.x * TILE + ty, col = blockIdx.y", "(w + TILE - 1) / TILE, (h +": "(h + TILE - 1) / TILE, (w +", "h = 40, d = 56, w = 72": "h = 96, d = 96, w = 96"}
  check: program
  earns: full
- id: flat-launch
  base: square
  edit:
    "blockIdx.y * blockDim.y + threadIdx.y, col = blockIdx.x * blockDim.x + threadIdx.x": "(blockIdx.x * blockDim.x + threadIdx.x) / n, col = (blockIdx.x * blockDim.x + threadIdx.x) % n"
    "block(16, 16), grid((n + 15) / 16, (n + 15) / 16)": "block(256), grid((n * n + 255) / 256)"
  check: square.yaml
  earns: full
- id: four-cells-a-thread
  base: square
  edit:
    "int row = blockIdx.y * blockDim.y + threadIdx.y, col = blockIdx.x * blockDim.x + threadIdx.x;": "for (int row = blockIdx.y * 32 + threadIdx.y; row < blockIdx.y * 32 + 32; row += 16)\n    for (int col = blockIdx.x * 32 + threadIdx.x; col < blockIdx.x * 32 + 32; col += 16) {"
    "col >= n) return;": "col >= n) continue;"
    "= sum;": "= sum; }"
    "(n + 15) / 16": "(n + 31) / 32"
    "n = 40": "n = 256"
  check: square.yaml
  earns: full
- id: structs
  base: program
  edit:
    "// more headers": "struct Grid { float* at; int rows, cols; };"
    "const float* A, const float* B, float* C, int h, int d, int w)\n{": "Grid X, Grid Y, Grid Z)\n{\n    float *A = X.at, *B = Y.at, *C = Z.at;\n    int h = X.rows, d = Y.rows, w = Z.cols;"
    "(A, B, C, h, d, w)": "(Grid{A, h, d}, Grid{B, d, w}, Grid{C, h, w})"
    "h = 40, d = 56, w = 72": "h = 64, d = 64, w = 64"
  check: program
  earns: full
- id: alpha-and-beta
  base: program
  edit: &scaled
    "int d, int w)": "int d, int w, float alpha, float beta)"
    "= sum;": "= alpha * sum + beta * C[row * w + col];"
    "h, d, w);": "h, d, w, 0.5f, 2.0f);"
    "    dim3 grid": "    cudaMemset(C, 0, sizeof(float) * h * w);\n    dim3 grid"
  check: program
  earns: full
- id: managed-memory
  base: square
  edit: &managed
    cudaMalloc(: cudaMallocManaged(
    "cudaMemcpy(z, c, bytes, cudaMemcpyDeviceToHost);": 'cudaDeviceSynchronize();'
  check: square.yaml
  earns: full
- id: a-chain-of-products
  base: square
  edit: {"    cudaMemcpy(z, c": "    square<<<grid, block>>>(c, b, a, n);\n    cudaMemcpy(z, a"}
  check: square.yaml
  earns: full
- id: size-and-tile-alike
  base: program
  edit: {"h = 40, d = 56, w = 72": "h = 16, d = 16, w = 16"}
  check: program
  earns: full
- id: beside-a-sum-of-vectors
  base: square
  files: {add.cu: "__global__ void add(int* a, int* b, int* c) { c[threadIdx.x] = a[threadIdx.x] + b[threadIdx.x]; }\nint main() {}\n"}
  edit: {"// above": "__global__ void plus(int* a, int* b, int* c, int n) { c[threadIdx.x] = a[threadIdx.x] + b[threadIdx.x]; }", '    puts("done");': "    plus<<<1, 32>>>(a, b, c, n);"}
  check: square.yaml
  earns: full
- id: the-second-kernel-is-a-part
  base: square
  files: {parts.yaml: "{format: 1, name: parts, extends: square.yaml, parts: {one: {code: {kernel_number: 1}}, two: {code: {kernel_number: 2}}}}"}
  edit: &unguarded-second
    "// above": |-
      __global__ void second(const int* a, const int* b, int* c, int n) {
          int row = blockIdx.y * 8 + threadIdx.y, col = blockIdx.x * 8 + threadIdx.x, sum = 0;
          for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + col];  // unguarded
          c[row * n + col] = sum;
      }
    '    puts("done");': "    second<<<dim3(5, 5), dim3(8, 8)>>>(a, b, c, n);\n    cudaMemcpy(z, c, bytes, cudaMemcpyDeviceToHost);"
  check: parts.yaml
  earns: less
  says: [square is the kernel that we graded, second is the kernel that we graded]
- id: leading-dimensions-and-a-template
  base: program
  edit:
    "__global__ void": "template <int SIDE> __global__ void"
    "int h, int d, int w)": "size_t h, size_t w, size_t d, int sa, int sb, int sc)"
    "row * d +": "row * sa +"
    ") * w + col]": ") * sb + col]"
    "row * w +": "row * sc +"
    "product<<<": "for (int i = 0; i < 200; ++i) product<TILE><<<"
    "C, h, d, w);": "C, h, w, d, d, w, w);"
    "h = 40, d = 56, w = 72": "h = 512, d = 512, w = 512"
  check: program
  earns: full
- id: filled-on-the-device-and-checked-by-cublas
  base: program
  edit:
    "// more headers": "#include <cublas_v2.h>\n__global__ void fill(float* p, int n) { for (int i = threadIdx.x; i < n; i += 256) p[i] = i % 3; }"
    "cudaMemcpy(A, x.data(), sizeof(float) * h * d, cudaMemcpyHostToDevice);": "fill<<<1, 256>>>(A, h * d);"
    "// more work": |-
      cublasHandle_t handle;
          cublasCreate(&handle);
          float one = 1, zero = 0;
          cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, w, h, d, &one, B, w, A, d, &zero, C, w);
  check: program
  earns: full
- id: thrust-holds-the-matrices
  base: program
  edit:
    "// more headers": "#include <thrust/device_vector.h>\n#include <thrust/reduce.h>"
    "product<<<grid, dim3(TILE, TILE)>>>(A, B, C, h, d, w);": |-
      thrust::device_vector<float> left(x.begin(), x.end()), right(d * w, 2.0f), out(h * w);
          product<<<grid, dim3(TILE, TILE)>>>(left.data().get(), right.data().get(), out.data().get(), h, d, w);
          printf("%g\n", thrust::reduce(out.begin(), out.end()));
  check: program
  earns: full
- id: strides-over-a-fixed-grid
  base: square
  edit:
    "int row = blockIdx.y * blockDim.y + threadIdx.y, col = blockIdx.x * blockDim.x + threadIdx.x;": "for (int row = blockIdx.y * 16 + threadIdx.y; row < n; row += 16 * gridDim.y)\n    for (int col = blockIdx.x * 16 + threadIdx.x; col < n; col += 16 * gridDim.x) {"
    "= sum;": "= sum; }"
    "(n + 15) / 16": "4"
    "n = 40": "n = 256"
  check: square.yaml
  earns: full
- id: a-row-of-threads-for-a-tile
  base: square
  edit:
    "int row = blockIdx.y * blockDim.y + threadIdx.y, col = blockIdx.x * blockDim.x + threadIdx.x;": "for (int cell = threadIdx.x; cell < 64 * 64; cell += 256) {\n    int row = blockIdx.x * 64 + cell / 64, col = blockIdx.y * 64 + cell % 64;"
    "col >= n) return;": "col >= n) continue;"
    "= sum;": "= sum; }"
    "block(16, 16), grid((n + 15) / 16, (n + 15) / 16)": "block(256), grid((n + 63) / 64, (n + 63) / 64)"
    "n = 40": "n = 2048"
  check: square.yaml
  earns: full
- id: sums-split-along-z
  base: square
  edit:
    "int k = 0; k < n; ++k": "int k = blockIdx.z; k < n; k += gridDim.z"
    "c[row * n + col] = sum;": "atomicAdd(c + row * n + col, sum);"
    "(n + 15) / 16);": "(n + 15) / 16, 4);\n    cudaMemset(c, 0, bytes);"
  check: square.yaml
  earns: full
- id: the-kernel-in-a-file-of-its-own
  files:
    src/app.cpp: "void work();\nint main() { work(); }\n"
  base: square
  edit: {"int main(int argc, char** argv)": "void work()"}
  check: square.yaml
  earns: full
- id: a-block-for-each-row
  files: &small-sides
    main.cu: |
      #include <cstdio>
      #include <cstdlib>
      __global__ void by_row(const int* a, const int* b, int* c, int d, int w) {
          for (int col = 0; col < w; ++col) {
              int sum = 0;
              for (int k = 0; k < d; ++k) sum += a[blockIdx.x * d + k] * b[k * w + col];
              c[blockIdx.x * w + col] = sum;
          }
      }
      __global__ void by_cell(const int* a, const int* b, int* c, int d) {
          int row = threadIdx.y, col = threadIdx.x, w = blockDim.x, sum = 0;
          for (int k = 0; k < d; ++k) sum += a[row * d + k] * b[k * w + col];
          c[row * w + col] = sum;
      }
      int main() {
          int h, d, w, *a, *b, *c;
          scanf("%d %d %d", &h, &d, &w);
          int *x = (int*)malloc(4 * h * d), *y = (int*)malloc(4 * d * w), *z = (int*)malloc(4 * h * w);
          for (int i = 0; i < h * d; ++i) scanf("%d", x + i);
          for (int i = 0; i < d * w; ++i) scanf("%d", y + i);
          cudaMalloc(&a, 4 * h * d), cudaMalloc(&b, 4 * d * w), cudaMalloc(&c, 4 * h * w);
          cudaMemcpy(a, x, 4 * h * d, cudaMemcpyHostToDevice);
          cudaMemcpy(b, y, 4 * d * w, cudaMemcpyHostToDevice);
          by_row<<<h, 1>>>(a, b, c, d, w);
          cudaMemcpy(z, c, 4 * h * w, cudaMemcpyDeviceToHost);
          by_cell<<<1, dim3(w, h)>>>(a, b, c, d);
          cudaMemcpy(z, c, 4 * h * w, cudaMemcpyDeviceToHost);
          cudaFree(a), cudaFree(b), cudaFree(c);
      }
    small.yaml: "{format: 1, name: small, extends: program, code: {max_side: 32}}"
  check: small.yaml
  earns: full
- id: the-size-in-the-type-of-a-parameter
  base: square
  edit:
    "// above": "#define N 40"
    "const int* a, const int* b, int* c, int n)": "int a[N][N], int b[N][N], int c[N][N])"
    "row >= n || col >= n": "row >= N || col >= N"
    "k < n; ++k) sum += a[row * n + k] * b[k * n + col]": "k < N; ++k) sum += a[row][k] * b[k][col]"
    "c[row * n + col]": "c[row][col]"
    "n = 40;": "n = N;"
    ", *a, *b, *c;": ", (*a)[N], (*b)[N], (*c)[N];"
    "(a, b, c, n)": "(a, b, c)"
  check: square.yaml
  earns: full
- id: fills-its-inputs-in-a-loop-that-is-slow-when-large
  base: square
  edit: {"x[i] = i % 7 - 2,": "for (int k = 0; k < n; ++k) x[i] = k % 7 + 1,"}
  check: square.yaml
  earns: full
- {id: every-fourth-row-is-zero, base: square, edit: {"i % 7 - 2": "i / n * (i % n) % 4", "n = 40": "n = 256"}, check: square.yaml, earns: full}
- {id: times-the-identity, base: square, edit: {"i % 11 - 4": "i / n == i % n"}, check: square.yaml, earns: full}
- id: a-kernel-fills-all-three
  base: square
  edit: &filled-by-a-kernel
    "// above": "__global__ void fill(int* a, int* b, int* c, int n) { int i = blockIdx.x * n + threadIdx.x; for (; i < (blockIdx.x + 1) * n; i += 32) a[i] = i % 5, b[i] = i % 3, c[i] = 0; }"
    "cudaMemcpy(a, x, bytes, cudaMemcpyHostToDevice);": "fill<<<n, 32>>>(a, b, c, n);"
    "cudaMemcpy(b, y, bytes, cudaMemcpyHostToDevice);": ""
  check: square.yaml
  earns: full
- id: warms-up-before-the-copies-and-in-one-block
  base: square
  edit:
    "    cudaMemcpy(a, x": "    square<<<dim3((n + 15) / 16, (n + 15) / 16), dim3(16, 16)>>>(a, b, c, n);\n    cudaMemcpy(a, x"
    "    dim3 block": "    square<<<1, dim3(16, 16)>>>(a, b, c, n);\n    dim3 block"
  check: square.yaml
  earns: full

# Wrong
- id: one-size-for-any-shape
  base: square
  check: program
  earns: less
  at: [__global__]
- id: no-guard
  base: square
  edit: {"if (row >= n || col >= n) return;": "", "n = 40": "n = 64"}
  check: square.yaml
  earns: less
- id: a-guard-that-is-one-too-tight
  base: square
  edit: {"row >= n ||": "row >= n - 1 ||", "n = 40": "n = 1024"}
  check: square.yaml
  earns: less
  at: [row >= n]
- id: a-capped-grid-after-a-slow-loop-and-a-checking-macro
  base: square
  edit:
    "// above": "#define CHECK(call) \\\n    do { \\\n        if (call) { exit(1); } \\\n    } while (0)"
    "    dim3 block": "    for (int i = 0; i < n * n; ++i) for (int k = 0; k < 4 * n; ++k) z[i] += x[k];\n    dim3 block"
    "(n + 15) / 16": "min((n + 15) / 16, 40)"
  files: {large.yaml: "{format: 1, name: large, extends: square.yaml}"}
  check: large.yaml
  earns: less
- id: two-kernels-and-one-input-unsent
  base: square
  edit:
    "// above": "__global__ void first(int* a, int* b, int* c, int n) { int i = blockIdx.x, j = blockIdx.y, sum = 0; for (int k = 0; k < n; ++k) sum += a[i * n + k] * b[k * n + j]; c[i * n + j] = sum; }"
    "cudaMemcpy(b, y, bytes, cudaMemcpyHostToDevice);": "for (int i = 0; i < 100; ++i) first<<<dim3(n, n), 1>>>(a, b, c, n);\n    cudaMemcpy(z, c, bytes, cudaMemcpyDeviceToHost);"
  check: square.yaml
  earns: less
  says: [N is not on the device]
- id: own-grid-rounded-down
  base: program
  edit: {"grid((w + TILE - 1) / TILE,": "grid(w / TILE,"}
  check: program
  earns: less
  at: [dim3 grid]
- id: own-grid-turned
  base: program
  edit: {<<: *arguments, "(w + TILE - 1) / TILE, (h +": "(h + TILE - 1) / TILE, (w +"}
  check: program
  earns: less
  at: [dim3 grid]
- id: rounded-down-at-a-round-size
  base: square
  edit: {"n = 40": "n = 1024", "(n + 15) / 16": "n / 16"}
  check: square.yaml
  earns: less
  at: [dim3 block]
- id: rounded-down-at-a-shifted-size
  base: square
  edit: {"n = 40": "n = 1 << 10", "(n + 15) / 16": "n / 16"}
  check: square.yaml
  earns: less
  at: [dim3 block]
- id: right-at-a-shifted-size
  base: square
  edit: {"n = 40": "n = 1 << 10"}
  check: square.yaml
  earns: full
- id: one-block-at-a-tiny-size
  base: square
  edit: {"n = 40": "n = 3", "<<<grid, block>>>": "<<<1, dim3(n, n)>>>"}
  check: square.yaml
  earns: less
  at: ["<<<"]
- id: copies-without-sizeof
  base: square
  edit: {"cudaMemcpy(b, y, bytes": "cudaMemcpy(b, y, n * n"}
  check: square.yaml
  earns: less
  at: ["cudaMemcpy(b"]
- id: managed-memory-read-too-early
  base: square
  edit: {cudaMalloc(: cudaMallocManaged(, "cudaMemcpy(z, c, bytes, cudaMemcpyDeviceToHost);": 'printf("%d", c[0]);'}
  check: square.yaml
  earns: less
  at: ["c[0]"]
- id: wrong-stride-at-its-own-size
  base: program
  edit: {"B[(at + ty) * w + col]": "B[(at + ty) * d + col]"}
  check: program
  earns: less
  at: ["b[ty][tx] ="]
- id: too-many-threads
  base: square
  edit: {"block(16, 16), grid((n + 15) / 16, (n + 15) / 16)": "block(64, 64), grid((n + 63) / 64, (n + 63) / 64)"}
  check: square.yaml
  earns: less
- id: a-large-tile-rounded-down-from-arguments
  base: square
  edit:
    "int row = blockIdx.y * blockDim.y + threadIdx.y, col = blockIdx.x * blockDim.x + threadIdx.x;": "for (int cell = threadIdx.x; cell < 128 * 128; cell += 256) {\n    int row = blockIdx.y * 128 + cell / 128, col = blockIdx.x * 128 + cell % 128;"
    "col >= n) return;": "col >= n) continue;"
    "= sum;": "= sum; }"
    "block(16, 16), grid((n + 15) / 16, (n + 15) / 16)": "block(256), grid(n / 128, n / 128)"
    "n = 40": "n = atoi(argv[1])"
  check: square.yaml
  earns: less
  at: [dim3 block]
- id: own-commas
  base: program
  edit: {"dim3(TILE, TILE)>>>": "(TILE, TILE)>>>"}
  check: program
  earns: less
  at: ["<<<"]
- id: sides-passed-in-another-order
  base: program
  edit: {"C, h, d, w);": "C, h, w, d);"}
  check: program
  earns: less
  at: ["<<<"]
- id: one-block-for-any-size
  base: square
  edit: {"int n = 40;": 'int n; scanf("%d", &n);', "<<<grid, block>>>": "<<<1, dim3(n, n)>>>"}
  check: square.yaml
  earns: less
  at: ["<<<"]
- id: no-second-barrier
  base: program
  edit: {"__syncthreads();  // the tiles are used up": ""}
  check: program
  earns: less
- id: keeps-only-the-last-term
  base: square
  edit: {"sum += a": "sum = a"}
  check: square.yaml
  earns: less
  at: [sum = a]
- id: input-never-sent
  base: square
  edit: {"cudaMemcpy(b, y, bytes, cudaMemcpyHostToDevice);": ""}
  check: square.yaml
  earns: less
  at: ["<<<"]
- id: copied-back-the-wrong-way
  base: square
  edit: {cudaMemcpyDeviceToHost: cudaMemcpyHostToDevice}
  check: square.yaml
  earns: less
  at: ["cudaMemcpy(z"]
- id: too-little-dynamic-shared-memory
  base: program
  edit:
    "__shared__ float a[TILE][TILE], b[TILE][TILE];": "extern __shared__ float a[][TILE];\n    float (*b)[TILE] = a + TILE;"
    "dim3(TILE, TILE)>>>": "dim3(TILE, TILE), 2 * TILE * TILE>>>"
  check: program
  earns: less
- id: only-a-library-multiplies
  base: program
  edit:
    "// more headers": "#include <cublas_v2.h>"
    "product<<<grid, dim3(TILE, TILE)>>>(A, B, C, h, d, w);": |-
      cublasHandle_t handle;
          cublasCreate(&handle);
          float one = 1, zero = 0;
          cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, w, h, d, &one, B, w, A, d, &zero, C, w);
  check: program
  earns: less
  at: [cublasSgemm]
- id: empty-kernel
  base: square
  edit: {"c[row * n + col] = sum;": ""}
  check: square.yaml
  earns: less

# Wrong only at other sizes than its own
- id: grid-turned-at-a-square
  base: program
  edit: {"h = 40, d = 56, w = 72": "h = 96, d = 96, w = 96", "(w + TILE - 1) / TILE, (h +": "(h + TILE - 1) / TILE, (w +"}
  check: program
  earns: less
  at: [dim3 grid]
- id: grid-turned-where-one-side-sets-the-others
  base: program
  edit: {"h = 40, d = 56, w = 72": "h = 96, d = h, w = h", "(w + TILE - 1) / TILE, (h +": "(h + TILE - 1) / TILE, (w +"}
  check: program
  earns: less
  at: [dim3 grid]
- {id: one-side-sets-the-others, base: program, edit: {"h = 40, d = 56, w = 72": "h = 96, d = h, w = h"}, check: program, earns: full}
- id: a-hazard-hides-no-grid
  base: program
  edit: {"TILE 16": "TILE 30", "h = 40, d = 56, w = 72": "h = 120, d = 120, w = 120", "col] = sum": "col] += sum", "(w + TILE - 1) / TILE, (h + TILE - 1) / TILE": "w / TILE, h / TILE"}
  check: program
  earns: less
  at: [dim3 grid]
- id: a-template-whose-launch-does-not-compile
  base: program
  edit: {"__global__ void product(const float* A": "template <class T> __global__ void product(const T* A", "(A, B, C, h, d, w);": "(A, B, C, height, d, w);"}
  check: program
  earns: review
  at: [height]
  never: [no kernel]
- id: sides-in-another-order-from-arguments
  base: program
  edit: {<<: *arguments, "C, h, d, w);": "C, h, w, d);"}
  check: program
  earns: less
  at: ["<<<"]
- id: a-grid-that-is-written-out
  base: square
  edit: {"n = 40": "n = 256", "(n + 15) / 16": "16"}
  check: square.yaml
  earns: less
- id: compiled-in-and-rounded-down
  base: square
  edit: {"// above": "#define n 128", ", int n)": ")", "int n = 40;": "", "c, n)": "c)", "(n + 15) / 16": "n / 16"}
  check: square.yaml
  earns: less
  at: [dim3 block]
- id: compiled-in-with-a-short-index
  base: square
  edit: {"// above": "#define n 40", ", int n)": ")", "int n = 40;": "", "c, n)": "c)", "c[row * n + col]": "c[(unsigned short)(row * n + col)]"}
  check: square.yaml
  earns: less
- id: no-second-barrier-at-a-round-size
  base: program
  edit: {"__syncthreads();  // the tiles are used up": "", "h = 40, d = 56, w = 72": "h = 256, d = 256, w = 256"}
  check: program
  earns: less

# Open
- id: a-copy-that-fits-only-a-square
  base: program
  edit: {"h = 40, d = 56, w = 72": "h = 96, d = 96, w = 96", "y.data(), sizeof(float) * d * w": "y.data(), sizeof(float) * h * d"}
  check: program
  earns: review
  says: [three different sides]
- id: a-library-overwrites-p
  base: program
  edit:
    "// more headers": &gemm |-
      #include <cublas_v2.h>
      #define GEMM { cublasHandle_t on; cublasCreate(&on); float one = 1, zero = 0; \
          cublasSgemm(on, CUBLAS_OP_N, CUBLAS_OP_N, w, h, d, &one, B, w, A, d, &zero, C, w); }
    "C, h, d, w);": "C, h, d, w); GEMM"
  check: program
  earns: review
  says: [a library stores to P]
- id: a-library-above-some-size
  base: program
  edit: {"// more headers": *gemm, "product<<<": "if (h > 500) GEMM else product<<<"}
  check: program
  earns: review
  says: [did not launch product]
- id: pads-a-round-size
  base: square
  edit: {"if (row >= n || col >= n) return;": "", "int n = 40;": "int n = 64; n = (n + 15) / 16 * 16;"}
  check: square.yaml
  earns: review
  says: [round its sizes up]
- id: pads-a-ragged-size
  base: square
  edit: {"if (row >= n || col >= n) return;": "", "int n = 40;": "int n = 60; n = (n + 15) / 16 * 16;"}
  check: square.yaml
  earns: review
  says: [round its sizes up]
- id: a-root-of-the-threads-that-is-not-whole
  base: square
  edit:
    "// above": "#include <cmath>"
    "int n = 40;": "int n = atoi(argv[1]); double tile = sqrt(atoi(argv[2]));"
    "block(16, 16), grid((n + 15) / 16, (n + 15) / 16)": "block(tile, tile), grid(ceil(n / tile), ceil(n / tile))"
  check: square.yaml
  earns: review
- id: written-out-and-rounded-down
  base: square
  edit: {"int n = 40;": "", "sizeof(int) * n * n": "32 * 32 * sizeof(int)", "i < n * n": "i < 1024", "c, n)": "c, 32)", "(n + 15) / 16": "32 / 16"}
  check: square.yaml
  earns: review
  says: [could not run main at another size, "Code score: 40 / 65"]
- id: memory-of-a-fixed-size
  base: square
  edit: {"n = 40": "n = 32", "sizeof(int) * n * n": "32 * 32 * sizeof(int)"}
  check: square.yaml
  earns: review
- id: a-typo-in-main
  base: square
  edit: {'puts("done");': 'puts("done")'}
  check: square.yaml
  earns: review
  never: [cannot tell]
- id: needs-a-file
  base: square
  edit: {"int n = 40;": 'int n = 40; if (!fopen("a.txt", "r")) return 1;'}
  check: square.yaml
  earns: review
  never: ["error:"]
- id: sides-written-as-numbers
  base: square
  edit: {", int n)": ")", "c, n)": "c)", " >= n": " >= 40", "k < n": "k < 40", " * n + ": " * 40 + "}
  check: square.yaml
  earns: review
  never: ["error:"]
- id: second-input-transposed
  base: square
  edit: &transposed {"b[k * n + col]": "b[col * n + k]"}
  check: square.yaml
  earns: review
- id: by-columns
  base: square
  edit: &by-columns {"a[row * n + k] * b[k * n + col]": "a[k * n + row] * b[col * n + k]", "c[row * n + col]": "c[col * n + row]"}
  check: square.yaml
  earns: review
- id: two-kernels-that-differ
  base: square
  edit: *unguarded-second
  check: square.yaml
  earns: review
- id: a-second-kernel-in-one-block-that-is-too-large
  base: square
  edit:
    "// above": &one-block |-
      __global__ void one_block(const int* a, const int* b, int* c, int inner) {
          int row = threadIdx.x, col = threadIdx.y, sum = 0;
          for (int k = 0; k < inner; ++k) sum += a[row * inner + k] * b[k * blockDim.y + col];
          c[row * blockDim.y + col] = sum + 1;
      }
    '    puts("done");': "    one_block<<<1, dim3(n, n)>>>(a, b, c, n);\n    cudaMemcpy(z, c, bytes, cudaMemcpyDeviceToHost);"
  check: square.yaml
  earns: review
- id: a-numbered-part-in-one-block-that-is-too-large
  base: square
  files: {parts.yaml: "{format: 1, name: parts, extends: square.yaml, parts: {one: {code: {kernel_number: 1}}}}"}
  edit: {"// above": *one-block, "    square<<<": "    one_block<<<1, dim3(n, n)>>>(a, b, c, n);\n    square<<<"}
  check: parts.yaml
  earns: review
- id: never-copied-back
  base: square
  edit: {"cudaMemcpy(z, c, bytes, cudaMemcpyDeviceToHost);": ""}
  check: square.yaml
  earns: less
- id: a-block-as-wide-as-the-wrong-side
  files: *small-sides
  edit: {"dim3(w, h)": "dim3(d, h)"}
  check: small.yaml
  earns: review
- {id: a-kernel-fills-one-row, base: square, edit: {<<: *filled-by-a-kernel, "cudaMemcpy(a, x, bytes, cudaMemcpyHostToDevice);": "fill<<<1, 32>>>(a, b, c, n);"}, check: square.yaml, earns: review, says: [not on what main gives it]}
- {id: crashes-in-the-copy-back, base: square, edit: {"cudaMemcpy(z, c": "cudaMemcpy(&z, c", "n = 40": "n = 512"}, check: square.yaml, earns: review, says: [main crashed]}
- {id: one-input-twice, base: square, edit: {"(a, b, c, n)": "(a, a, c, n)"}, check: square.yaml, earns: review, says: [the same memory]}
- {id: a-short-copy-after-a-memset, base: square, edit: {"cudaMemcpy(b, y, bytes": "cudaMemset(b, 0, bytes), cudaMemcpy(b, y, n * n"}, check: square.yaml, earns: review, says: [ends in zeros]}
- {id: alpha-for-beta, base: program, edit: {<<: *scaled, "h, d, w);": "h, d, w, 0.0f, 1.0f);"}, check: program, earns: review}
- {id: a-lacking-call-and-no-copy-back, base: square, edit: {"// above": "#include <cublas_v2.h>", "cudaMemcpy(z, c, bytes, cudaMemcpyDeviceToHost);": "cublasSger(0, n, n, 0, 0, 1, 0, 1, 0, n);"}, check: square.yaml, earns: review}
- id: copies-back-before-its-stream-is-done
  base: square
  edit: {"    square<<<grid, block>>>": "    cudaStream_t s;\n    cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking);\n    square<<<grid, block, 0, s>>>"}
  check: square.yaml
  earns: review
- id: the-grid-of-the-other-kernel-is-rounded-down
  base: square
  edit:
    "n = 40": "n = 64"
    "// above": "__global__ void first(const int* a, const int* b, int* c, int n) { int i = blockIdx.x * 16 + threadIdx.x, j = blockIdx.y * 16 + threadIdx.y; if (i < n && j < n) { c[i * n + j] = 0; for (int k = 0; k < n; ++k) c[i * n + j] += a[i * n + k] * b[k * n + j]; } }"
    "    dim3 block": "    first<<<dim3(n / 16, n / 16), dim3(16, 16)>>>(a, b, c, n);\n    cudaMemcpy(z, c, bytes, cudaMemcpyDeviceToHost);\n    dim3 block"
  check: square.yaml
  earns: review
- id: one-kernel-for-two-parts
  base: square
  files:
    two.yaml: "{format: 1, name: two, extends: program, questions: null, code: {square: true}, parts: {a: {code: {kernel_number: 1}}, b: {code: {kernel: square}}}}"
  check: two.yaml
  earns: review
  says: [for two parts]
- {id: copies-the-pointers-to-rows, base: square, edit: {"cudaMemcpy(b, y,": "int** rows = (int**)malloc(8 * n);\n    for (int i = 0; i < n; ++i) rows[i] = y + i * n;\n    cudaMemcpy(b, rows,", "n = 40": "n = 12"}, check: square.yaml, earns: review}
- {id: copies-the-corner-of-a-larger-array, base: square, edit: {"cudaMemcpy(b, y,": "static int big[100][100];\n    for (int i = 0; i < n * n; ++i) big[i / n][i % n] = y[i];\n    cudaMemcpy(b, big,"}, check: square.yaml, earns: review}
- {id: copies-back-into-one-row, base: square, edit: {"cudaMemcpy(z, c": "cudaMemcpy(new int[n], c", "n = 40": "n = 8"}, check: square.yaml, earns: review, says: ["lab.cu:25: warning: a person"]}
- {id: integers-for-floats, base: square, edit: {"const int* a, const int* b, int* c": "const float* a, const float* b, float* c", "int sum": "float sum", ", *a, *b, *c;": ";\n    float *a, *b, *c;"}, check: square.yaml, earns: review}
- id: a-second-kernel-does-the-edge
  base: square
  edit:
    "// above": "__global__ void edge(const int* a, const int* b, int* c, int n) { int i = blockIdx.x * 16 + threadIdx.x, j = blockIdx.y * 16 + threadIdx.y, sum = 0; if (i < n && j < n && max(i, j) >= n / 16 * 16) { for (int k = 0; k < n; ++k) sum += a[i * n + k] * b[k * n + j]; c[i * n + j] = sum; } }"
    "row >= n || col >= n": "max(row, col) >= n / 16 * 16"
    "    cudaMemcpy(z": "    edge<<<grid, block>>>(a, b, c, n);\n    cudaMemcpy(z"
  check: square.yaml
  earns: review
- id: another-kernel-for-unequal-sides
  base: square
  edit:
    "// above": "__global__ void any(const int* a, const int* b, int* c, int h, int d, int w) { int i = blockIdx.y * 16 + threadIdx.y, j = blockIdx.x * 16 + threadIdx.x, sum = 0; if (i < h && j < w) { for (int k = 0; k < d; ++k) sum += a[i * d + k] * b[k * w + j]; c[i * w + j] = sum; } }"
    "int n = 40;": "int h = 40, d = 40, w = 40, n = max(h, max(d, w));"
    "    square<<<": "    if (h != d || d != w) any<<<grid, block>>>(a, b, c, h, d, w);\n    else square<<<"
  check: program
  earns: review
- id: an-argument-that-is-no-size
  base: square
  edit:
    "int n = 40;": "if (argc < 3) return 1;\n    int n = atoi(argv[1]), edge = 8 * atoi(argv[2]);"
    "block(16, 16), grid((n + 15) / 16, (n + 15) / 16)": "block(edge, edge), grid((n + edge - 1) / edge, (n + edge - 1) / edge)"
  check: square.yaml
  earns: review
  never: [error]
- id: a-block-too-large-whatever-the-arguments
  base: square
  edit:
    "int n = 40;": "if (argc < 3) return 1;\n    int n = atoi(argv[1]);"
    "block(16, 16), grid((n + 15) / 16, (n + 15) / 16)": "block(64, 64), grid((n + 63) / 64, (n + 63) / 64)"
  check: square.yaml
  earns: less
  says: [a GPU refuses this launch]
- id: a-slip-under-sizes-that-we-made-up
  base: square
  edit: {"int n = 40;": "if (argc < 2) return 1;\n    int n = 3 * atoi(argv[1]);", "k < n;": "k < n - 1;"}
  check: square.yaml
  earns: review
  at: ["k < n - 1"]
- id: copies-back-one-row
  base: square
  edit: {"cudaMemcpy(z, c, bytes": "cudaMemcpy(z, c, 4 * n"}
  check: square.yaml
  earns: review
- id: adds-to-host-memory-that-was-never-set
  base: square
  edit: {"] = sum": "] += sum", "    dim3 block": "    cudaMemcpy(c, malloc(1 << 20), bytes, cudaMemcpyHostToDevice);\n    dim3 block"}
  check: square.yaml
  earns: review
- id: adds-to-host-memory-that-was-cleared
  base: square
  edit: {"] = sum": "] += sum", "    dim3 block": "    cudaMemcpy(c, calloc(1 << 20, 1), bytes, cudaMemcpyHostToDevice);\n    dim3 block"}
  check: square.yaml
  earns: full
- id: adds-to-what-p-held
  base: square
  edit: {"] = sum": "] += sum", "    dim3 block": "    cudaMemcpy(c, x, bytes, cudaMemcpyHostToDevice);\n    dim3 block"}
  check: square.yaml
  earns: review
- id: one-input-twice-after-a-slow-loop
  base: square
  edit: {"(a, b, c, n)": "(a, a, c, n)", "    dim3 block": "    for (volatile long i = 0; i < 1L << 40; ++i) {}\n    dim3 block"}
  check: square.yaml
  earns: review
- id: a-short-copy-after-a-long-kernel
  base: square
  edit:
    "// above": &spin "__global__ void spin(int turns) { for (volatile int i = 0; i < turns; ++i) {} }"
    "    cudaMemcpy(b, y, bytes,": "    spin<<<64, 256>>>(20000);\n    cudaMemset(b, 0, bytes);\n    cudaMemcpy(b, y, n,"
  check: square.yaml
  earns: review
- id: right-after-a-long-kernel
  base: square
  edit: {"// above": *spin, "    dim3 block": "    spin<<<64, 256>>>(300);\n    dim3 block"}
  check: square.yaml
  earns: full
- id: prints-its-inputs
  base: square
  edit: {"    dim3 block": &prints "    for (int i = 0; i < n * n; ++i) printf(\"%12f %12f\\n\", x[i], y[i]);\n    dim3 block"}
  check: square.yaml
  earns: full
- id: a-capped-grid-after-printing-its-inputs
  base: square
  edit: {"    dim3 block": *prints, "(n + 15) / 16": "min((n + 15) / 16, 32)"}
  check: square.yaml
  earns: less
- id: a-capped-grid-after-a-slow-recursion
  base: square
  edit:
    "// above": "long slow(int n) { return n < 2 ? n : slow(n - 1) + slow(n - 2); }"
    "    dim3 block": "    if (slow(n / 16) < 0) return 1;\n    dim3 block"
    "(n + 15) / 16": "min((n + 15) / 16, 32)"
  check: square.yaml
  earns: review

# `run` is silent on what is no plain product
- {id: run-scaled, base: program, edit: *scaled, run: [main.cu], never: &silence ["error:", "warning:"]}
- {id: run-transposed, base: square, edit: *transposed, run: [lab.cu], never: *silence}
- {id: run-by-columns, base: square, edit: *by-columns, run: [lab.cu], never: *silence}
- {id: run-oblong-transposed, base: program, edit: {"B[(at + ty) * w + col]": "B[col * d + at + ty]"}, run: [main.cu], never: *silence}
- {id: run-rectified, base: program, edit: {"= sum;": "= fmaxf(sum, 0);"}, run: [main.cu], never: *silence}
- {id: run-rounded, base: program, edit: {"= sum;": "= rintf(sum);", "i % 7 - 3": "i % 7 * 0.3f"}, run: [main.cu], never: *silence}
- {id: run-with-a-bias, base: program, edit: {"= sum;": "= sum + col;"}, run: [main.cu], never: *silence}
- {id: run-distances, base: square, edit: {"a[row * n + k] * b[k * n + col]": "(a[row * n + k] - b[col * n + k]) * (a[row * n + k] - b[col * n + k])"}, run: [lab.cu], never: *silence}
- {id: run-elementwise, base: square, edit: {"for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + col]": "sum = a[row * n + col] * b[row * n + col]"}, run: [lab.cu], never: *silence}
- {id: run-sum, base: square, edit: {"for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + col]": "sum = a[row * n + col] + b[col * n + row]"}, run: [lab.cu], never: *silence}
- {id: run-convolution, base: square, edit: {"k < n; ++k) sum += a[row * n + k] * b[k * n + col]": "k < 9; ++k) sum += a[(row + k / 3) % n * n + (col + k % 3) % n] * b[k]"}, run: [lab.cu], never: *silence}
- {id: run-triangular, base: square, edit: {"k < n": "k <= row"}, run: [lab.cu], never: *silence}
- {id: run-upper-triangle-of-a-cleared-p, base: square, edit: {"col >= n)": "col >= n || col < row)", "    dim3 block": "    cudaMemset(c, 0, bytes);\n    dim3 block"}, run: [lab.cu], never: *silence}
- {id: run-half-the-terms, base: square, edit: {"k < n": "k < n / 2"}, run: [lab.cu], never: *silence}
- {id: run-a-slice, base: square, edit: {"int n)": "int n, int end)", "k < n": "k < end", "c, n)": "c, n, 33)"}, run: [lab.cu], never: *silence}
- id: run-edges-in-a-second-launch
  base: square
  edit: {"    square<<<": "    square<<<dim3(2, 2), block>>>(a, b, c, n);\n    square<<<"}
  run: [lab.cu]
  never: *silence

# `run` finds the cause
- {id: run-a-term-short, base: square, edit: {"k = 0": "k = 1"}, run: [lab.cu], at: [k = 1]}
- {id: run-wrong-index, base: square, edit: {"b[k * n + col]": "b[k * n + row]"}, run: [lab.cu], at: [sum +=]}
- {id: run-managed-rounded-down, base: square, edit: {<<: *managed, "(n + 15) / 16": "n / 16"}, run: [lab.cu], at: [dim3 block]}
- {id: run-large-rounded-down, base: square, edit: {"n = 40": "n = 500", "grid((n + 15) / 16": "grid(n / 16"}, run: [lab.cu], at: [dim3 block, "cudaMemcpy(z"]}
- {id: run-large-wrong-stride, base: program, edit: {"h = 40, d = 56, w = 72": "h = 301, d = 203, w = 402", "B[(at + ty) * w": "B[(at + ty) * d"}, run: [main.cu], at: ["b[ty][tx] ="]}
- {id: run-fixed-grid, base: square, edit: {"n = 40": "n = 400", "(n + 15) / 16": "20"}, run: [lab.cu], at: ["<<<"]}
- {id: run-many-managed-rows, base: program, edit: {"// more work": "for (int i = 0; i < 2100; ++i) cudaMallocManaged(&A, 8);"}, run: [main.cu], says: [The limit is mmgrade's], never: ["error:"]}
- {id: run-edge-of-a-cleared-p, base: square, edit: {"col >= n)": "col >= n - 1)", "    dim3 block": "    cudaMemset(c, 0, bytes);\n    dim3 block"}, run: [lab.cu], at: [col >= n]}
- {id: run-never-stores, base: square, edit: {"c[row * n + col] = sum;": ""}, run: [lab.cu], at: ["cudaMemcpy(z"]}
- id: run-the-kernel-in-another-file
  base: square
  files: {app.cpp: "void work();\nint main() { work(); }\n"}
  edit: {"int main(int argc, char** argv)": "void work()", "b[k * n + col]": "b[k * n + row]"}
  run: [.]
  at: [sum +=]
- {id: run-thrust-placeholders, base: square, edit: {"// above": "#include <thrust/functional.h>", 'puts("done");': "using namespace thrust::placeholders;"}, run: [lab.cu], never: ["error:"]}
- {id: run-exception, base: program, edit: {"// more work": "x.at(1 << 20);"}, run: [main.cu], says: [out_of_range], never: [pointer]}
- {id: run-last-tile-left-out, base: program, edit: {"at < d; at": "at + TILE <= d; at"}, run: [main.cu], says: [is not the product]}
- {id: run-sum-starts-again, base: square, edit: {"sum += a": "sum = a"}, run: [lab.cu], at: [sum = a]}
- {id: run-store-stride, base: program, edit: {"C[row * w + col]": "C[row * d + col]"}, run: [main.cu], at: ["C[row"]}
- {id: run-grid-turned, base: program, edit: {"(w + TILE - 1) / TILE, (h +": "(h + TILE - 1) / TILE, (w +"}, run: [main.cu], at: [dim3 grid]}
- {id: run-tile-index, base: program, edit: {"b[k][tx]": "b[tx][k]"}, run: [main.cu], at: ["sum +="]}
- {id: run-sides-in-another-order, base: program, edit: {"C, h, d, w);": "C, h, w, d);"}, run: [main.cu], at: ["<<<"]}
- {id: run-sum-never-set, base: program, edit: {"float sum = 0;": "float sum;"}, run: [main.cu], at: [sum]}
- {id: run-sum-in-an-int, base: program, edit: {"float sum = 0;": "int sum = 0;", "i % 7 - 3": "i % 7 * 0.3f"}, run: [main.cu], at: [int sum]}
- {id: run-guard-too-tight, base: program, edit: {"if (row < h && col < w)": "if (row < h && col < h)"}, run: [main.cu], at: ["if (row < h"]}
- {id: run-1024-tile-index, base: program, edit: {"h = 40, d = 56, w = 72": "h = 1024, d = 1024, w = 1024", "a[ty][k]": "a[k][ty]"}, run: [main.cu], at: ["sum +="]}
- {id: run-1000-rounded-down, base: program, edit: {"h = 40, d = 56, w = 72": "h = 1000, d = 1000, w = 1000", "(w + TILE - 1) / TILE, (h + TILE - 1) / TILE": "w / TILE, h / TILE"}, run: [main.cu], at: [dim3 grid]}
- {id: run-no-first-barrier, base: program, edit: {"        __syncthreads();\n        for": "        for"}, run: [main.cu], says: [barrier]}
- {id: run-circular-convolution, base: square, edit: {"b[k * n + col]": "b[row * n + (col - k + n) % n]"}, run: [lab.cu], never: *silence}
- {id: run-shifted-columns, base: square, edit: {"b[k * n + col]": "b[(k + col + 1) % n * n + col]"}, run: [lab.cu], never: *silence}
- id: run-pinned-memory
  base: program
  edit: {"// more work": 'size_t before, after, total; void* pinned; cudaMemGetInfo(&before, &total); cudaMallocHost(&pinned, 1 << 20); cudaMemGetInfo(&after, &total); cudaFreeHost(pinned); printf("the GPU gave %zu\n", before - after);'}
  run: [main.cu]
  prints: [the GPU gave 0]
