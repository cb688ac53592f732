- id: grid-height-capped
  rubric: launcher
  right: false
  why: The grid is capped at 48 block rows and the kernel does not stride.
  shows_at: [[800, 9, 21]]
  at: dim3 grid
  edit:
    dim3 grid((cols + block.x - 1) / block.x, (rows + block.y - 1) / block.y);: dim3 grid((cols + 15) / 16, min((rows + 15) / 16, 48));
- id: output-index-in-16-bits
  rubric: launcher
  right: false
  why: The index into P wraps beyond 65,536 cells.
  shows_at: [[270, 11, 260]]
  at: unsigned short cell
  edit:
    '    P[row * cols + col] = sum;': |2-
          unsigned short cell = row * cols + col;
          P[cell] = sum;
- id: row-from-float-reciprocal
  rubric: launcher
  right: false
  why: The rounding nudge pushes the last columns into the next row once there are more than about 1,000 columns.
  shows_at: [[12, 17, 1700]]
  at: int row = (int)
  edit:
    ? |2-
          int row = blockIdx.y * blockDim.y + threadIdx.y;
          int col = blockIdx.x * blockDim.x + threadIdx.x;
    : |2-
          int cell = blockIdx.x * blockDim.x + threadIdx.x;
          int row = (int)(cell * (1.0f / cols) + 0.001f);
          int col = cell - row * cols;
    ? |2-
          dim3 block(16, 16);
          dim3 grid((cols + block.x - 1) / block.x, (rows + block.y - 1) / block.y);
          matmul_kernel<<<grid, block>>>(M, N, P, rows, inner, cols);
    : '    matmul_kernel<<<(rows * cols + 255) / 256, 256>>>(M, N, P, rows, inner, cols);'
- id: multiply-high-division
  rubric: launcher
  right: false
  why: Division by a 32-bit magic multiplier is off by one for late cells at some large widths.
  shows_at: [[2400, 6, 2477]]
  at: __umulhi
  edit:
    ? |2-
          int row = blockIdx.y * blockDim.y + threadIdx.y;
          int col = blockIdx.x * blockDim.x + threadIdx.x;
    : |2-
          unsigned cell = blockIdx.x * blockDim.x + threadIdx.x;
          unsigned magic = 0xffffffffu / cols + 1;
          int row = cols == 1 ? cell : __umulhi(cell, magic);
          int col = (int)cell - row * cols;
    ? |2-
          dim3 block(16, 16);
          dim3 grid((cols + block.x - 1) / block.x, (rows + block.y - 1) / block.y);
          matmul_kernel<<<grid, block>>>(M, N, P, rows, inner, cols);
    : '    matmul_kernel<<<(rows * cols + 255) / 256, 256>>>(M, N, P, rows, inner, cols);'
- id: shared-row-truncated
  rubric: launcher
  right: false
  why: Only the first 1,536 entries of a row of M fit the shared buffer and the rest are dropped.
  shows_at: [[9, 1700, 40]]
  at: int count = min
  files:
    matmul.cu: |
      #define ROW_CACHE 1536
      __global__ void by_row(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          __shared__ float line[ROW_CACHE];
          int row = blockIdx.x;
          int count = min(inner, ROW_CACHE);
          for (int k = threadIdx.x; k < count; k += blockDim.x) line[k] = M[row * inner + k];
          __syncthreads();
          for (int col = threadIdx.x; col < cols; col += blockDim.x) {
              float sum = 0;
              for (int k = 0; k < count; k++) sum += line[k] * N[k * cols + col];
              P[row * cols + col] = sum;
          }
      }

      void matmul(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          by_row<<<rows, 128>>>(M, N, P, rows, inner, cols);
      }
- id: n-in-constant-memory
  rubric: launcher
  right: false
  why: The copy into constant memory fails when N has more than 16,000 entries.
  shows_at: [[10, 130, 140]]
  at: __constant__
  edit:
    __global__ void matmul_kernel: |-
      __constant__ float weights[16000];

      __global__ void matmul_kernel
    N[k * cols + col]: weights[k * cols + col]
    '    matmul_kernel<<<grid, block>>>(M, N, P, rows, inner, cols);': |2-
          if (cudaMemcpyToSymbol(weights, N, sizeof(float) * inner * cols, 0, cudaMemcpyDeviceToDevice) != cudaSuccess) return;
          matmul_kernel<<<grid, block>>>(M, N, P, rows, inner, cols);
- id: device-transpose-fixed-stride
  rubric: launcher
  right: false
  why: The transposed copy has a fixed stride of 1,200, so longer columns of N overlap.
  shows_at: [[8, 1500, 24]]
  at: '#define STRIDE'
  files:
    matmul.cu: |
      #define STRIDE 1200
      __device__ float Nt[2560 * STRIDE];

      __global__ void flip(const float* N, int inner, int cols)
      {
          int k = blockIdx.y * 16 + threadIdx.y, col = blockIdx.x * 16 + threadIdx.x;
          if (k < inner && col < cols) Nt[col * STRIDE + k] = N[k * cols + col];
      }

      __global__ void multiply(const float* M, float* P, int rows, int inner, int cols)
      {
          int row = blockIdx.y * 16 + threadIdx.y, col = blockIdx.x * 16 + threadIdx.x;
          if (row >= rows || col >= cols) return;
          float sum = 0;
          for (int k = 0; k < inner; k++) sum += M[row * inner + k] * Nt[col * STRIDE + k];
          P[row * cols + col] = sum;
      }

      static dim3 cover(int rows, int cols) { return dim3((cols + 15) / 16, (rows + 15) / 16); }

      void matmul(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          flip<<<cover(inner, cols), dim3(16, 16)>>>(N, inner, cols);
          multiply<<<cover(rows, cols), dim3(16, 16)>>>(M, P, rows, inner, cols);
      }
- id: block-spans-three-rows
  rubric: launcher
  right: false
  why: A block holds three whole rows, which exceeds 1,024 threads beyond 341 columns.
  shows_at: [[14, 10, 350]]
  at: dim3 block
  edit:
    dim3 block(16, 16);: dim3 block(cols, 3);
- id: dynamic-shared-strip
  rubric: launcher
  right: false
  why: The strip of M needs more than 48 KB of dynamic shared memory beyond an inner size of 768.
  shows_at: [[20, 790, 20]]
  at: size_t shared
  edit:
    '    if (row >= rows || col >= cols) return;': |2-
          extern __shared__ float strip[];
          for (int k = threadIdx.x; k < inner && row < rows; k += blockDim.x) strip[threadIdx.y * inner + k] = M[row * inner + k];
          __syncthreads();
          if (row >= rows || col >= cols) return;
    sum += M[row * inner + k]: sum += strip[threadIdx.y * inner + k]
    '    matmul_kernel<<<grid, block>>>(M, N, P, rows, inner, cols);': |2-
          size_t shared = sizeof(float) * block.y * inner;
          matmul_kernel<<<grid, block, shared>>>(M, N, P, rows, inner, cols);
- id: cells-along-grid-y
  rubric: launcher
  right: false
  why: Eight cells a block along grid.y passes the limit of 65,535 beyond 524,280 cells.
  shows_at: [[740, 5, 730]]
  at: dim3 grid
  files:
    matmul.cu: |
      __global__ void per_warp(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          int cell = blockIdx.y * 8 + threadIdx.y;
          if (cell >= rows * cols) return;
          float sum = 0;
          for (int k = threadIdx.x; k < inner; k += 32) sum += M[cell / cols * inner + k] * N[k * cols + cell % cols];
          for (int d = 16; d; d /= 2) sum += __shfl_down_sync(0xffffffffu, sum, d);
          if (threadIdx.x == 0) P[cell] = sum;
      }

      void matmul(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          dim3 grid(1, (rows * cols + 7) / 8);
          per_warp<<<grid, dim3(32, 8)>>>(M, N, P, rows, inner, cols);
      }
- id: all-large-path-drops-tail
  rubric: launcher
  right: false
  why: The kernel used when every side is at least 384 drops the last partial tile of the inner side.
  shows_at: [[400, 410, 390]]
  at: start + 32 <= inner
  files:
    matmul.cu: |
      __global__ void plain(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          int row = blockIdx.y * blockDim.y + threadIdx.y;
          int col = blockIdx.x * blockDim.x + threadIdx.x;
          if (row >= rows || col >= cols) return;
          float sum = 0;
          for (int k = 0; k < inner; k++) sum += M[row * inner + k] * N[k * cols + col];
          P[row * cols + col] = sum;
      }

      __global__ void tiled(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          __shared__ float A[32][32], B[32][32];
          int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 32 + y, col = blockIdx.x * 32 + x;
          float sum = 0;
          for (int start = 0; start + 32 <= inner; start += 32) {
              A[y][x] = row < rows ? M[row * inner + start + x] : 0;
              B[y][x] = col < cols ? N[(start + y) * cols + col] : 0;
              __syncthreads();
              for (int k = 0; k < 32; k++) sum += A[y][k] * B[k][x];
              __syncthreads();
          }
          if (row < rows && col < cols) P[row * cols + col] = sum;
      }

      static dim3 cover(int rows, int cols) { return dim3((cols + 15) / 16, (rows + 15) / 16); }

      void matmul(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          if (rows >= 384 && inner >= 384 && cols >= 384)
              tiled<<<dim3((cols + 31) / 32, (rows + 31) / 32), dim3(32, 32)>>>(M, N, P, rows, inner, cols);
          else
              plain<<<cover(rows, cols), dim3(16, 16)>>>(M, N, P, rows, inner, cols);
      }
- id: aligned-path-wrong-stride
  rubric: launcher
  right: false
  why: The unguarded kernel for multiples of 128 steps through N by inner, which is right only when inner equals cols.
  shows_at: [[128, 128, 256]]
  at: b += inner
  files:
    matmul.cu: |
      __global__ void plain(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          int row = blockIdx.y * blockDim.y + threadIdx.y;
          int col = blockIdx.x * blockDim.x + threadIdx.x;
          if (row >= rows || col >= cols) return;
          float sum = 0;
          for (int k = 0; k < inner; k++) sum += M[row * inner + k] * N[k * cols + col];
          P[row * cols + col] = sum;
      }

      __global__ void unguarded(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          int row = blockIdx.y * 16 + threadIdx.y, col = blockIdx.x * 16 + threadIdx.x;
          const float* a = M + row * inner;
          const float* b = N + col;
          float sum = 0;
          for (int k = 0; k < inner; k++, b += inner) sum += a[k] * *b;
          P[row * cols + col] = sum;
      }

      static dim3 cover(int rows, int cols) { return dim3((cols + 15) / 16, (rows + 15) / 16); }

      void matmul(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          if (rows % 128 == 0 && inner % 128 == 0 && cols % 128 == 0)
              unguarded<<<cover(rows, cols), dim3(16, 16)>>>(M, N, P, rows, inner, cols);
          else
              plain<<<cover(rows, cols), dim3(16, 16)>>>(M, N, P, rows, inner, cols);
      }
- id: tuning-table-bad-entry
  rubric: launcher
  right: false
  why: The table entry for 321 to 448 columns pairs a block width of 32 with a grid step of 64.
  shows_at: [[30, 12, 400]]
  at: '{448, 32, 8, 64}'
  edit:
    ? |2-
          dim3 block(16, 16);
          dim3 grid((cols + block.x - 1) / block.x, (rows + block.y - 1) / block.y);
    : |2-
          static const struct { int upTo, x, y, step; } table[] = {
              {128, 16, 16, 16},
              {320, 32, 8, 32},
              {448, 32, 8, 64},
              {1024, 64, 4, 64},
              {1 << 30, 128, 2, 128},
          };
          int pick = 0;
          while (cols > table[pick].upTo) pick++;
          dim3 block(table[pick].x, table[pick].y);
          dim3 grid((cols + table[pick].step - 1) / table[pick].step, (rows + block.y - 1) / block.y);
- id: grouped-swizzle-last-group
  rubric: launcher
  right: false
  why: The group height ignores a short last group, so tiles are missed when there are more than eight block rows and eight does not divide them.
  shows_at: [[170, 14, 60]]
  at: int height
  edit:
    ? |2-
          int row = blockIdx.y * blockDim.y + threadIdx.y;
          int col = blockIdx.x * blockDim.x + threadIdx.x;
    : |2-
          int id = blockIdx.y * gridDim.x + blockIdx.x;
          int height = min((int)gridDim.y, 8);
          int group = id / (height * gridDim.x), within = id % (height * gridDim.x);
          int row = (group * height + within % height) * 16 + threadIdx.y;
          int col = within / height * 16 + threadIdx.x;
- id: deep-split-loses-remainder
  rubric: launcher
  right: false
  why: Deep products with few cells are split in eight and the remainder of the inner side is lost.
  shows_at: [[24, 1103, 24]]
  at: int share
  files:
    matmul.cu: |
      __device__ float dot(const float* M, const float* N, int row, int col, int from, int to, int inner, int cols)
      {
          float sum = 0;
          for (int k = from; k < to; k++) sum += M[row * inner + k] * N[k * cols + col];
          return sum;
      }

      __global__ void split(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          int row = blockIdx.y * 16 + threadIdx.y, col = blockIdx.x * 16 + threadIdx.x;
          if (row >= rows || col >= cols) return;
          int share = inner / gridDim.z;
          int from = blockIdx.z * share;
          atomicAdd(&P[row * cols + col], dot(M, N, row, col, from, from + share, inner, cols));
      }

      void matmul(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          int parts = inner >= 1024 && rows * cols <= 128 * 128 ? 8 : 1;
          cudaMemset(P, 0, sizeof(float) * rows * cols);
          split<<<dim3((cols + 15) / 16, (rows + 15) / 16, parts), dim3(16, 16)>>>(M, N, P, rows, inner, cols);
      }
- id: row-batch-offset-by-cols
  rubric: launcher
  right: false
  why: Batches of 1,500 rows advance M by cols instead of inner.
  shows_at: [[1600, 30, 18]]
  at: const float* a
  files:
    matmul.cu: |
      __global__ void plain(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          int row = blockIdx.y * blockDim.y + threadIdx.y;
          int col = blockIdx.x * blockDim.x + threadIdx.x;
          if (row >= rows || col >= cols) return;
          float sum = 0;
          for (int k = 0; k < inner; k++) sum += M[row * inner + k] * N[k * cols + col];
          P[row * cols + col] = sum;
      }

      static dim3 cover(int rows, int cols) { return dim3((cols + 15) / 16, (rows + 15) / 16); }

      void matmul(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          for (int first = 0; first < rows; first += 1500) {
              int count = min(1500, rows - first);
              const float* a = M + first * cols;
              plain<<<cover(count, cols), dim3(16, 16)>>>(a, N, P + first * cols, count, inner, cols);
          }
      }
- id: third-pass-overwrites
  rubric: launcher
  right: false
  why: The accumulate flag toggles, so the third pass over the inner side overwrites the first two.
  shows_at: [[18, 1400, 22]]
  at: keep = !keep
  files:
    matmul.cu: |
      __device__ float dot(const float* M, const float* N, int row, int col, int from, int to, int inner, int cols)
      {
          float sum = 0;
          for (int k = from; k < to; k++) sum += M[row * inner + k] * N[k * cols + col];
          return sum;
      }

      __global__ void pass(const float* M, const float* N, float* P, int rows, int inner, int cols, int from, int to, bool keep)
      {
          int row = blockIdx.y * 16 + threadIdx.y, col = blockIdx.x * 16 + threadIdx.x;
          if (row >= rows || col >= cols) return;
          float sum = dot(M, N, row, col, from, to, inner, cols);
          if (keep) sum += P[row * cols + col];
          P[row * cols + col] = sum;
      }

      static dim3 cover(int rows, int cols) { return dim3((cols + 15) / 16, (rows + 15) / 16); }

      void matmul(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          bool keep = false;
          for (int from = 0; from < inner; from += 640) {
              pass<<<cover(rows, cols), dim3(16, 16)>>>(M, N, P, rows, inner, cols, from, min(inner, from + 640), keep);
              keep = !keep;
          }
      }
- id: tall-skinny-four-columns
  rubric: launcher
  right: false
  why: The path for tall products with at most eight columns computes only four.
  shows_at: [[900, 16, 7]]
  at: cols <= 8
  files:
    matmul.cu: |
      __global__ void plain(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          int row = blockIdx.y * blockDim.y + threadIdx.y;
          int col = blockIdx.x * blockDim.x + threadIdx.x;
          if (row >= rows || col >= cols) return;
          float sum = 0;
          for (int k = 0; k < inner; k++) sum += M[row * inner + k] * N[k * cols + col];
          P[row * cols + col] = sum;
      }

      template <int WIDTH>
      __global__ void skinny(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          int row = blockIdx.x * blockDim.x + threadIdx.x;
          if (row >= rows) return;
          float sum[WIDTH] = {};
          for (int k = 0; k < inner; k++)
              for (int c = 0; c < WIDTH; c++)
                  if (c < cols) sum[c] += M[row * inner + k] * N[k * cols + c];
          for (int c = 0; c < WIDTH; c++)
              if (c < cols) P[row * cols + c] = sum[c];
      }

      static dim3 cover(int rows, int cols) { return dim3((cols + 15) / 16, (rows + 15) / 16); }

      void matmul(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          if (rows >= 512 && cols <= 8)
              skinny<4><<<(rows + 127) / 128, 128>>>(M, N, P, rows, inner, cols);
          else
              plain<<<cover(rows, cols), dim3(16, 16)>>>(M, N, P, rows, inner, cols);
      }
- id: nine-accumulators-a-thread
  rubric: launcher
  right: false
  why: A block of 256 threads with nine accumulators each covers only 2,304 columns.
  shows_at: [[5, 12, 2400]]
  at: '#define EACH'
  files:
    matmul.cu: |
      #define EACH 9
      __global__ void by_row(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          int row = blockIdx.x;
          float sum[EACH] = {};
          for (int k = 0; k < inner; k++) {
              float m = M[row * inner + k];
              for (int j = 0; j < EACH; j++) {
                  int col = j * 256 + threadIdx.x;
                  if (col < cols) sum[j] += m * N[k * cols + col];
              }
          }
          for (int j = 0; j < EACH; j++) {
              int col = j * 256 + threadIdx.x;
              if (col < cols) P[row * cols + col] = sum[j];
          }
      }

      void matmul(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          by_row<<<rows, 256>>>(M, N, P, rows, inner, cols);
      }
- id: morton-decode-five-bits
  rubric: launcher
  right: false
  why: The Z-order decode keeps five bits a side, so tiles beyond row or column 512 are never computed.
  shows_at: [[40, 8, 560]]
  at: bit < 5
  edit:
    ? |2-
          int row = blockIdx.y * blockDim.y + threadIdx.y;
          int col = blockIdx.x * blockDim.x + threadIdx.x;
    : |2-
          int bx = 0, by = 0;
          for (int bit = 0; bit < 5; bit++) {
              bx |= (blockIdx.x >> (2 * bit) & 1) << bit;
              by |= (blockIdx.x >> (2 * bit + 1) & 1) << bit;
          }
          int row = by * 16 + threadIdx.y, col = bx * 16 + threadIdx.x;
    dim3 grid((cols + block.x - 1) / block.x, (rows + block.y - 1) / block.y);: |-
      int side = 1;
          while (side * 16 < max(rows, cols)) side *= 2;
          dim3 grid(side * side);
- id: work-count-overflows
  rubric: launcher
  right: false
  why: The count of operations turns negative as an int from 2^31, and the product is skipped as empty.
  shows_at: [[1100, 1050, 1000]]
  at: int flops
  edit:
    '    dim3 block(16, 16);': |2-
          int flops = 2u * rows * inner * cols;
          if (flops <= 0) return;
          dim3 block(16, 16);
- id: tree-sum-odd-block
  rubric: launcher
  right: false
  why: The halving reduction needs a power of two, but inner sizes from 257 to 384 get 96 threads.
  shows_at: [[11, 300, 13]]
  at: int threads
  files:
    matmul.cu: |
      __global__ void per_cell(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          __shared__ float part[128];
          int row = blockIdx.y, col = blockIdx.x, t = threadIdx.x;
          float sum = 0;
          for (int k = t; k < inner; k += blockDim.x) sum += M[row * inner + k] * N[k * cols + col];
          part[t] = sum;
          __syncthreads();
          for (int half = blockDim.x / 2; half > 0; half /= 2) {
              if (t < half) part[t] += part[t + half];
              __syncthreads();
          }
          if (t == 0) P[row * cols + col] = part[0];
      }

      void matmul(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          int threads = min(128, (inner + 127) / 128 * 32);
          per_cell<<<dim3(cols, rows), threads>>>(M, N, P, rows, inner, cols);
      }
- id: float4-on-even-inner
  rubric: launcher
  right: false
  why: Long even rows are read as float4, which is misaligned when inner is 2 modulo 4.
  shows_at: [[10, 602, 12]]
  at: inner % 2 == 0
  edit:
    ? |2-
          for (int k = 0; k < inner; k++)
              sum += M[row * inner + k] * N[k * cols + col];
    : |2-
          int k = 0;
          if (inner >= 200 && inner % 2 == 0)
              for (; k + 4 <= inner; k += 4) {
                  float4 m = *reinterpret_cast<const float4*>(M + row * inner + k);
                  const float* n = N + k * cols + col;
                  sum += m.x * n[0] + m.y * n[cols] + m.z * n[2 * cols] + m.w * n[3 * cols];
              }
          for (; k < inner; k++) sum += M[row * inner + k] * N[k * cols + col];
- id: vector-path-half-warp
  rubric: launcher
  right: false
  why: The path for a single long column sums only half of each warp.
  shows_at: [[33, 700, 1]]
  at: int d = 8
  files:
    matmul.cu: |
      __global__ void plain(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          int row = blockIdx.y * blockDim.y + threadIdx.y;
          int col = blockIdx.x * blockDim.x + threadIdx.x;
          if (row >= rows || col >= cols) return;
          float sum = 0;
          for (int k = 0; k < inner; k++) sum += M[row * inner + k] * N[k * cols + col];
          P[row * cols + col] = sum;
      }

      __global__ void matvec(const float* M, const float* v, float* P, int inner)
      {
          float sum = 0;
          for (int k = threadIdx.x; k < inner; k += 32) sum += M[blockIdx.x * inner + k] * v[k];
          for (int d = 8; d > 0; d /= 2) sum += __shfl_down_sync(0xffffffffu, sum, d);
          if (threadIdx.x == 0) P[blockIdx.x] = sum;
      }

      static dim3 cover(int rows, int cols) { return dim3((cols + 15) / 16, (rows + 15) / 16); }

      void matmul(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          if (cols == 1 && inner >= 128)
              matvec<<<rows, 32>>>(M, N, P, inner);
          else
              plain<<<cover(rows, cols), dim3(16, 16)>>>(M, N, P, rows, inner, cols);
      }
- id: skewed-copy-unskewed-read
  rubric: launcher
  right: false
  why: N is repacked with a wider pitch when 256 divides cols, but the kernel still reads it at the old pitch.
  shows_at: [[19, 23, 768]]
  at: matmul_kernel<<<grid, block>>>(M, packed
  edit:
    '    matmul_kernel<<<grid, block>>>(M, N, P, rows, inner, cols);': |2-
          int pitch = cols % 256 == 0 ? cols + 32 : cols;
          float* packed;
          cudaMalloc(&packed, sizeof(float) * inner * pitch);
          cudaMemset(packed, 0, sizeof(float) * inner * pitch);
          cudaMemcpy2D(packed, sizeof(float) * pitch, N, sizeof(float) * cols, sizeof(float) * cols, inner, cudaMemcpyDeviceToDevice);
          matmul_kernel<<<grid, block>>>(M, packed, P, rows, inner, cols);
          cudaDeviceSynchronize();
          cudaFree(packed);
- id: tiles-shared-out-rounded-down
  rubric: launcher
  right: false
  why: Tiles are shared among at most 4,224 blocks with the share rounded down.
  shows_at: [[1200, 7, 1100]]
  at: int each = tiles
  files:
    matmul.cu: |
      __device__ float dot(const float* M, const float* N, int row, int col, int from, int to, int inner, int cols)
      {
          float sum = 0;
          for (int k = from; k < to; k++) sum += M[row * inner + k] * N[k * cols + col];
          return sum;
      }

      __global__ void runs(const float* M, const float* N, float* P, int rows, int inner, int cols, int each)
      {
          int across = (cols + 15) / 16;
          for (int i = 0; i < each; i++) {
              int tile = blockIdx.x * each + i;
              int row = tile / across * 16 + threadIdx.y, col = tile % across * 16 + threadIdx.x;
              if (row < rows && col < cols) P[row * cols + col] = dot(M, N, row, col, 0, inner, inner, cols);
          }
      }

      void matmul(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          int tiles = ((rows + 15) / 16) * ((cols + 15) / 16);
          int blocks = min(tiles, 132 * 32);
          int each = tiles / blocks;
          runs<<<blocks, dim3(16, 16)>>>(M, N, P, rows, inner, cols, each);
      }
- id: scratch-sized-by-first-call
  rubric: launcher
  right: false
  why: The staging buffer keeps its first size, so a later, larger M is only partly staged.
  shows_at: [[20, 20, 20], [90, 80, 30]]
  at: if (!staged)
  edit:
    void matmul(: |-
      #include <stdlib.h>

      static float* staged;
      static size_t room;
      static void release() { cudaFree(staged); }

      void matmul(
    '    matmul_kernel<<<grid, block>>>(M, N, P, rows, inner, cols);': |2-
          if (!staged) {
              room = sizeof(float) * rows * inner;
              cudaMalloc(&staged, room);
              atexit(release);
          }
          cudaMemcpy(staged, M, room, cudaMemcpyDeviceToDevice);
          matmul_kernel<<<grid, block>>>(staged, N, P, rows, inner, cols);
- id: ticket-counter-never-reset
  rubric: launcher
  right: false
  why: The tile counter keeps its value, so a later call skips its first tiles.
  shows_at: [[60, 20, 70], [50, 31, 45]]
  files:
    matmul.cu: |
      __device__ unsigned ticket = 0;

      __device__ float dot(const float* M, const float* N, int row, int col, int from, int to, int inner, int cols)
      {
          float sum = 0;
          for (int k = from; k < to; k++) sum += M[row * inner + k] * N[k * cols + col];
          return sum;
      }

      __global__ void take(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          __shared__ unsigned tile;
          if (threadIdx.x == 0 && threadIdx.y == 0) tile = atomicAdd(&ticket, 1u);
          __syncthreads();
          int row = tile / gridDim.x * 16 + threadIdx.y, col = tile % gridDim.x * 16 + threadIdx.x;
          if (row < rows && col < cols) P[row * cols + col] = dot(M, N, row, col, 0, inner, inner, cols);
      }

      static dim3 cover(int rows, int cols) { return dim3((cols + 15) / 16, (rows + 15) / 16); }

      void matmul(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          take<<<cover(rows, cols), dim3(16, 16)>>>(M, N, P, rows, inner, cols);
      }
- id: transpose-cached-by-size
  rubric: launcher
  right: false
  why: The transposed N is reused whenever the next N has the same number of entries.
  shows_at: [[25, 30, 40], [25, 40, 30]]
  at: if (inner * cols != held)
  edit:
    __global__ void matmul_kernel: |-
      __device__ float Nt[2500 * 2500];

      __global__ void flip(const float* N, int inner, int cols)
      {
          int i = blockIdx.x * blockDim.x + threadIdx.x;
          if (i < inner * cols) Nt[i % cols * inner + i / cols] = N[i];
      }

      __global__ void matmul_kernel
    '* N[k * cols + col]': '* Nt[col * inner + k]'
    '    matmul_kernel<<<grid, block>>>(M, N, P, rows, inner, cols);': |2-
          static int held = 0;
          if (inner * cols != held) {
              held = inner * cols;
              flip<<<(held + 255) / 256, 256>>>(N, inner, cols);
          }
          matmul_kernel<<<grid, block>>>(M, N, P, rows, inner, cols);
- id: stale-padding-after-shrink
  rubric: launcher
  right: false
  why: The padding relies on the initial zeros, which an earlier call with a longer inner side has overwritten.
  shows_at: [[40, 64, 40], [30, 37, 30]]
  files:
    matmul.cu: |
      #define SIDE 2512
      __device__ float A[SIDE * SIDE], B[SIDE * SIDE];

      __global__ void stage(const float* from, int height, int width, bool second)
      {
          int row = blockIdx.y * 16 + threadIdx.y, col = blockIdx.x * 16 + threadIdx.x;
          if (row < height && col < width) (second ? B : A)[row * SIDE + col] = from[row * width + col];
      }

      __global__ void multiply(float* P, int rows, int inner, int cols)
      {
          int row = blockIdx.y * 16 + threadIdx.y, col = blockIdx.x * 16 + threadIdx.x;
          if (row >= rows || col >= cols) return;
          float sum = 0;
          for (int start = 0; start < inner; start += 16)
              for (int k = start; k < start + 16; k++) sum += A[row * SIDE + k] * B[k * SIDE + col];
          P[row * cols + col] = sum;
      }

      static dim3 cover(int rows, int cols) { return dim3((cols + 15) / 16, (rows + 15) / 16); }

      void matmul(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          stage<<<cover(rows, inner), dim3(16, 16)>>>(M, rows, inner, false);
          stage<<<cover(inner, cols), dim3(16, 16)>>>(N, inner, cols, true);
          multiply<<<cover(rows, cols), dim3(16, 16)>>>(P, rows, inner, cols);
      }
- id: descriptor-ring-not-wrapped
  rubric: launcher
  right: false
  why: The host writes past the ring of four descriptors from the fifth call on, so the kernel uses an old shape.
  shows_at: [[10, 12, 14], [20, 21, 22], [31, 17, 9], [8, 40, 33], [45, 35, 55]]
  at: cudaMemcpyToSymbol
  files:
    matmul.cu: |
      struct Shape { int rows, inner, cols; };
      __constant__ Shape ring[4];

      __device__ float dot(const float* M, const float* N, int row, int col, int from, int to, int inner, int cols)
      {
          float sum = 0;
          for (int k = from; k < to; k++) sum += M[row * inner + k] * N[k * cols + col];
          return sum;
      }

      __global__ void multiply(const float* M, const float* N, float* P, int slot)
      {
          Shape s = ring[slot];
          int row = blockIdx.y * 16 + threadIdx.y, col = blockIdx.x * 16 + threadIdx.x;
          if (row < s.rows && col < s.cols) P[row * s.cols + col] = dot(M, N, row, col, 0, s.inner, s.inner, s.cols);
      }

      static dim3 cover(int rows, int cols) { return dim3((cols + 15) / 16, (rows + 15) / 16); }

      void matmul(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          static int calls = 0;
          Shape s = {rows, inner, cols};
          cudaMemcpyToSymbol(ring, &s, sizeof s, calls * sizeof s);
          multiply<<<cover(rows, cols), dim3(16, 16)>>>(M, N, P, calls % 4);
          calls++;
      }
- id: deep-totals-never-cleared
  rubric: launcher
  right: false
  why: The totals of the split path are never cleared, so a second deep product adds to the first.
  shows_at: [[16, 600, 16], [20, 700, 12]]
  files:
    matmul.cu: |
      __device__ float totals[4096];

      __global__ void plain(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          int row = blockIdx.y * blockDim.y + threadIdx.y;
          int col = blockIdx.x * blockDim.x + threadIdx.x;
          if (row >= rows || col >= cols) return;
          float sum = 0;
          for (int k = 0; k < inner; k++) sum += M[row * inner + k] * N[k * cols + col];
          P[row * cols + col] = sum;
      }

      __device__ float dot(const float* M, const float* N, int row, int col, int from, int to, int inner, int cols)
      {
          float sum = 0;
          for (int k = from; k < to; k++) sum += M[row * inner + k] * N[k * cols + col];
          return sum;
      }

      __global__ void gather(const float* M, const float* N, int rows, int inner, int cols)
      {
          int cell = blockIdx.x * 128 + threadIdx.x, from = blockIdx.y * 128;
          if (cell < rows * cols) atomicAdd(&totals[cell], dot(M, N, cell / cols, cell % cols, from, min(inner, from + 128), inner, cols));
      }

      __global__ void publish(float* P, int cells)
      {
          int cell = blockIdx.x * 128 + threadIdx.x;
          if (cell < cells) P[cell] = totals[cell];
      }

      static dim3 cover(int rows, int cols) { return dim3((cols + 15) / 16, (rows + 15) / 16); }

      void matmul(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          int cells = rows * cols;
          if (inner >= 512 && cells <= 4096) {
              gather<<<dim3((cells + 127) / 128, (inner + 127) / 128), 128>>>(M, N, rows, inner, cols);
              publish<<<(cells + 127) / 128, 128>>>(P, cells);
          } else {
              plain<<<cover(rows, cols), dim3(16, 16)>>>(M, N, P, rows, inner, cols);
          }
      }
- id: host-bounce-buffer
  rubric: tiled
  right: false
  why: The result passes through a host buffer of 200,000 floats and the rest is never copied.
  shows_at: [[470, 20, 460]]
  at: static float bounce
  edit:
    '    CopyFromDeviceMatrix(P, Pd);': |2-
          static float bounce[200000];
          size_t bytes = BytesOf(P) < sizeof bounce ? BytesOf(P) : sizeof bounce;
          cudaMemcpy(bounce, Pd.elements, bytes, cudaMemcpyDeviceToHost);
          memcpy(P.elements, bounce, bytes);
- id: four-streams-lose-rows
  rubric: tiled
  right: false
  why: From 600 rows the work is split over four streams and the leftover rows are not computed.
  shows_at: [[703, 33, 40]]
  at: unsigned band =
  edit:
    ? |2-
          dim3 grid((P.width + TILE - 1) / TILE, (P.height + TILE - 1) / TILE);
          MatrixMulKernel<<<grid, dim3(TILE, TILE)>>>(Md, Nd, Pd);
    : |2-
          int count = P.height >= 600 ? 4 : 1;
          unsigned band = P.height / count;
          cudaStream_t streams[4];
          for (int s = 0; s < count; s++) {
              cudaStreamCreate(&streams[s]);
              Matrix a = {M.width, band, M.width, Md.elements + s * band * M.width};
              Matrix c = {P.width, band, P.width, Pd.elements + s * band * P.width};
              dim3 grid((P.width + TILE - 1) / TILE, (band + TILE - 1) / TILE);
              MatrixMulKernel<<<grid, dim3(TILE, TILE), 0, streams[s]>>>(a, Nd, c);
          }
          cudaDeviceSynchronize();
          for (int s = 0; s < count; s++) cudaStreamDestroy(streams[s]);
- id: phase-count-in-a-byte
  rubric: tiled
  right: false
  why: The number of 8-wide phases wraps in a byte beyond an inner size of 2,040.
  shows_at: [[17, 2100, 19]]
  at: unsigned char phases
  edit:
    '#define TILE 16': '#define TILE 8'
    '    for (int start = 0; start < M.width; start += TILE) {': |2-
          unsigned char phases = (M.width + TILE - 1) / TILE;
          for (int phase = 0; phase < phases; phase++) {
              int start = phase * TILE;
- id: one-allocation-fixed-slots
  rubric: tiled
  right: false
  why: M has a slot of 2^20 floats, so N overwrites the end of a larger M.
  shows_at: [[1100, 1000, 20]]
  at: const size_t slot
  edit:
    ? |2-
          Matrix Md = AllocateDeviceMatrix(M);
          Matrix Nd = AllocateDeviceMatrix(N);
          Matrix Pd = AllocateDeviceMatrix(P);
          CopyToDeviceMatrix(Md, M);
          CopyToDeviceMatrix(Nd, N);
          dim3 grid((P.width + TILE - 1) / TILE, (P.height + TILE - 1) / TILE);
          MatrixMulKernel<<<grid, dim3(TILE, TILE)>>>(Md, Nd, Pd);
          CopyFromDeviceMatrix(P, Pd);
          cudaFree(Md.elements);
          cudaFree(Nd.elements);
          cudaFree(Pd.elements);
    : |2-
          const size_t slot = 1 << 20;
          float* all;
          cudaMalloc((void**)&all, 2 * slot * sizeof(float) + BytesOf(P));
          Matrix Md = M, Nd = N, Pd = P;
          Md.elements = all;
          Nd.elements = all + slot;
          Pd.elements = all + 2 * slot;
          CopyToDeviceMatrix(Md, M);
          CopyToDeviceMatrix(Nd, N);
          dim3 grid((P.width + TILE - 1) / TILE, (P.height + TILE - 1) / TILE);
          MatrixMulKernel<<<grid, dim3(TILE, TILE)>>>(Md, Nd, Pd);
          CopyFromDeviceMatrix(P, Pd);
          cudaFree(all);
- id: last-panel-offset
  rubric: tiled
  right: false
  why: A panel of columns is copied back at its index times its own width, which misplaces a short last panel.
  shows_at: [[21, 18, 1000]]
  at: float* to =
  edit:
    ? |2-
          Matrix Md = AllocateDeviceMatrix(M);
          Matrix Nd = AllocateDeviceMatrix(N);
          Matrix Pd = AllocateDeviceMatrix(P);
          CopyToDeviceMatrix(Md, M);
          CopyToDeviceMatrix(Nd, N);
          dim3 grid((P.width + TILE - 1) / TILE, (P.height + TILE - 1) / TILE);
          MatrixMulKernel<<<grid, dim3(TILE, TILE)>>>(Md, Nd, Pd);
          CopyFromDeviceMatrix(P, Pd);
          cudaFree(Md.elements);
          cudaFree(Nd.elements);
          cudaFree(Pd.elements);
    : |2-
          const unsigned PANEL = 896;
          Matrix Md = AllocateDeviceMatrix(M);
          CopyToDeviceMatrix(Md, M);
          for (unsigned panel = 0; panel * PANEL < N.width; panel++) {
              unsigned w = N.width - panel * PANEL < PANEL ? N.width - panel * PANEL : PANEL;
              Matrix Nd = AllocateDeviceMatrix(Matrix{w, N.height, w, NULL});
              Matrix Pd = AllocateDeviceMatrix(Matrix{w, P.height, w, NULL});
              cudaMemcpy2D(Nd.elements, 4 * w, N.elements + panel * PANEL, 4 * N.width, 4 * w, N.height, cudaMemcpyHostToDevice);
              dim3 grid((w + TILE - 1) / TILE, (P.height + TILE - 1) / TILE);
              MatrixMulKernel<<<grid, dim3(TILE, TILE)>>>(Md, Nd, Pd);
              float* to = P.elements + panel * w;
              cudaMemcpy2D(to, 4 * P.width, Pd.elements, 4 * w, 4 * w, P.height, cudaMemcpyDeviceToHost);
              cudaFree(Nd.elements);
              cudaFree(Pd.elements);
          }
          cudaFree(Md.elements);
- id: many-cells-grid-swapped
  rubric: tiled
  right: false
  why: The register kernel used from two million cells gets its grid sides swapped, which shows only when P is not square.
  shows_at: [[1200, 10, 1800]]
  at: dim3 coarse
  edit:
    '#define TILE 16': |-
      #define TILE 16

      __global__ void RegisterKernel(Matrix M, Matrix N, Matrix P)
      {
          unsigned top = (blockIdx.y * blockDim.y + threadIdx.y) * 8, left = (blockIdx.x * blockDim.x + threadIdx.x) * 8;
          if (top >= P.height || left >= P.width) return;
          float sum[8][8] = {};
          for (unsigned k = 0; k < M.width; k++) {
              float a[8], b[8];
              for (int i = 0; i < 8; i++) {
                  a[i] = top + i < M.height ? M.elements[(top + i) * M.width + k] : 0;
                  b[i] = left + i < N.width ? N.elements[k * N.width + left + i] : 0;
              }
              for (int i = 0; i < 8; i++)
                  for (int j = 0; j < 8; j++) sum[i][j] += a[i] * b[j];
          }
          for (int i = 0; i < 8; i++)
              for (int j = 0; j < 8; j++)
                  if (top + i < P.height && left + j < P.width) P.elements[(top + i) * P.width + left + j] = sum[i][j];
      }
    '    MatrixMulKernel<<<grid, dim3(TILE, TILE)>>>(Md, Nd, Pd);': |2-
          if (P.width * P.height >= 2000000) {
              dim3 coarse((P.height + 63) / 64, (P.width + 63) / 64);
              RegisterKernel<<<coarse, dim3(8, 8)>>>(Md, Nd, Pd);
          } else {
              MatrixMulKernel<<<grid, dim3(TILE, TILE)>>>(Md, Nd, Pd);
          }
- id: grid-kept-from-first-call
  rubric: tiled
  right: false
  why: The grid is a static, so it keeps the size of the first call.
  shows_at: [[20, 30, 20], [70, 25, 90]]
  at: static const dim3 grid
  edit:
    dim3 grid((P.width + TILE - 1) / TILE, (P.height + TILE - 1) / TILE);: static const dim3 grid((P.width + TILE - 1) / TILE, (P.height + TILE - 1) / TILE);
- id: arena-never-rewound
  rubric: tiled
  right: false
  why: The arena fits any one product but is never rewound, so it runs out after enough calls.
  shows_at: [[2400, 8, 2400], [2400, 9, 2400], [2400, 10, 2400], [2400, 11, 2400]]
  edit:
    // Computes P = M * N on the device.: |-
      static const size_t ARENA = 80u << 20;
      static char* arena;
      static size_t used;
      static void ReleaseArena() { cudaFree(arena); }

      static Matrix Carve(Matrix like)
      {
          if (!arena) {
              cudaMalloc((void**)&arena, ARENA);
              atexit(ReleaseArena);
          }
          size_t bytes = (BytesOf(like) + 255) / 256 * 256;
          like.elements = used + bytes <= ARENA ? (float*)(arena + used) : NULL;
          used += bytes;
          return like;
      }

      // Computes P = M * N on the device.
    ? |2-
          Matrix Md = AllocateDeviceMatrix(M);
          Matrix Nd = AllocateDeviceMatrix(N);
          Matrix Pd = AllocateDeviceMatrix(P);
          CopyToDeviceMatrix(Md, M);
          CopyToDeviceMatrix(Nd, N);
          dim3 grid((P.width + TILE - 1) / TILE, (P.height + TILE - 1) / TILE);
          MatrixMulKernel<<<grid, dim3(TILE, TILE)>>>(Md, Nd, Pd);
          CopyFromDeviceMatrix(P, Pd);
          cudaFree(Md.elements);
          cudaFree(Nd.elements);
          cudaFree(Pd.elements);
    : |2-
          Matrix Md = Carve(M), Nd = Carve(N), Pd = Carve(P);
          if (!Md.elements || !Nd.elements || !Pd.elements) return;
          CopyToDeviceMatrix(Md, M);
          CopyToDeviceMatrix(Nd, N);
          dim3 grid((P.width + TILE - 1) / TILE, (P.height + TILE - 1) / TILE);
          MatrixMulKernel<<<grid, dim3(TILE, TILE)>>>(Md, Nd, Pd);
          CopyFromDeviceMatrix(P, Pd);
- id: nonzero-tile-mask
  rubric: libwb
  right: false
  why: The mask of nonzero tiles has 64 bits, so tiles beyond an inner size of 1,024 are skipped.
  shows_at: [[20, 1150, 20]]
  at: unsigned long long live
  edit:
    '    for (int start = 0; start < numAColumns; start += TILE) {': |2-
          unsigned long long live = 0, bit = 1;
          for (int k = 0; k < numAColumns; k += TILE, bit <<= 1)
              if (__syncthreads_or(row < numARows && k + x < numAColumns && A[row * numAColumns + k + x] != 0)) live |= bit;
          for (int start = 0; start < numAColumns; start += TILE, live >>= 1) {
              if (!(live & 1)) continue;
- id: fixed-grid-of-120
  rubric: libwb
  right: false
  why: A fixed grid of 120 by 120 blocks covers only 1,920 rows and columns.
  shows_at: [[2000, 12, 15]]
  at: dim3 grid
  edit:
    dim3 grid((numCColumns + TILE - 1) / TILE, (numCRows + TILE - 1) / TILE);: dim3 grid(120, 120);
    '    float sum = 0;': |2-
          if (blockIdx.y * TILE >= numCRows || blockIdx.x * TILE >= numCColumns) return;
          float sum = 0;
- id: upload-offset-in-bytes
  rubric: libwb
  right: false
  why: B is uploaded in 512 KB pieces, and the source pointer is advanced in bytes by a count of floats.
  shows_at: [[12, 380, 400]]
  at: const char* from
  edit:
    '    cudaMemcpy(deviceB, hostB, bytesB, cudaMemcpyHostToDevice);': |2-
          const size_t piece = 512 * 1024;
          for (size_t done = 0; done < bytesB; done += piece) {
              size_t first = done / sizeof(float);
              const char* from = (const char*)hostB + first;
              cudaMemcpy(deviceB + first, from, bytesB - done < piece ? bytesB - done : piece, cudaMemcpyHostToDevice);
          }
- id: flush-keeps-running-sum
  rubric: libwb
  right: false
  why: The running sum is folded into a double every 28 tiles without being cleared, so it is counted twice.
  shows_at: [[18, 500, 26]]
  at: total += sum
  edit:
    '    float sum = 0;': |2-
          float sum = 0;
          double total = 0;
    '    for (int start = 0; start < numAColumns; start += TILE) {': |2-
          for (int start = 0; start < numAColumns; start += TILE) {
              if (start % (28 * TILE) == 0) total += sum;
    C[row * numCColumns + col] = sum;: C[row * numCColumns + col] = (float)(total + sum);
- id: partial-sums-wrap
  rubric: kernel
  right: false
  why: There are 18 partial sums of 128 terms, and later ones replace earlier ones beyond an inner size of 2,304.
  shows_at: [[9, 2450, 11]]
  at: part[start / 128 % 18]
  edit:
    ? |2-
          for (int k = 0; k < inner; k++)
              sum += M[row * inner + k] * N[k * cols + col];
    : |2-
          float part[18] = {};
          for (int start = 0; start < inner; start += 128) {
              float s = 0;
              for (int k = start; k < min(inner, start + 128); k++) s += M[row * inner + k] * N[k * cols + col];
              part[start / 128 % 18] = s;
          }
          for (int i = 0; i < 18; i++) sum += part[i];
- id: xor-swizzle-odd-grid
  rubric: kernel
  right: false
  why: From block row 16 on, neighbouring block columns are exchanged, which loses the last one when their number is odd.
  shows_at: [[300, 10, 45]]
  at: int col =
  edit:
    int col = blockIdx.x * blockDim.x + threadIdx.x;: int col = (blockIdx.x ^ (blockIdx.y >> 4 & 1)) * blockDim.x + threadIdx.x;
- id: row-offset-in-16-bits
  rubric: kernel
  right: false
  why: The offset of a row of M wraps at 65,536.
  shows_at: [[290, 280, 6]]
  at: unsigned short base
  edit:
    '    float sum = 0;': |2-
          unsigned short base = row * inner;
          float sum = 0;
    M[row * inner + k]: M[base + k]
- id: unrolled-tail-repeated
  rubric: kernel
  right: false
  why: Beyond an inner size of 160 the loop takes four terms a step but the tail restarts at a multiple of eight.
  shows_at: [[14, 206, 18]]
  at: k = inner & ~7
  edit:
    ? |2-
          for (int k = 0; k < inner; k++)
              sum += M[row * inner + k] * N[k * cols + col];
    : |2-
          const float* m = M + row * inner;
          const float* n = N + col;
          int k = 0;
          if (inner > 160) {
              for (int i = 0; i + 4 <= inner; i += 4)
                  sum += m[i] * n[i * cols] + m[i + 1] * n[(i + 1) * cols] + m[i + 2] * n[(i + 2) * cols] + m[i + 3] * n[(i + 3) * cols];
              k = inner & ~7;
          }
          for (; k < inner; k++) sum += m[k] * n[k * cols];
- id: small-grid-strides-both-ways
  rubric: launcher
  right: true
  why: A fixed 23 by 17 grid strides over rows and columns.
  files:
    matmul.cu: |
      __device__ float dot(const float* M, const float* N, int row, int col, int from, int to, int inner, int cols)
      {
          float sum = 0;
          for (int k = from; k < to; k++) sum += M[row * inner + k] * N[k * cols + col];
          return sum;
      }

      __global__ void strided(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          for (int row = blockIdx.y * blockDim.y + threadIdx.y; row < rows; row += gridDim.y * blockDim.y)
              for (int col = blockIdx.x * blockDim.x + threadIdx.x; col < cols; col += gridDim.x * blockDim.x)
                  P[row * cols + col] = dot(M, N, row, col, 0, inner, inner, cols);
      }

      void matmul(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          strided<<<dim3(23, 17), dim3(32, 4)>>>(M, N, P, rows, inner, cols);
      }
- id: persistent-blocks-take-tiles
  rubric: launcher
  right: true
  why: Persistent blocks draw tiles from an atomic counter that is reset on every call.
  files:
    matmul.cu: |
      __device__ int next_tile;

      __device__ float dot(const float* M, const float* N, int row, int col, int from, int to, int inner, int cols)
      {
          float sum = 0;
          for (int k = from; k < to; k++) sum += M[row * inner + k] * N[k * cols + col];
          return sum;
      }

      __global__ void workers(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          __shared__ int drawn;
          int across = (cols + 15) / 16, tiles = across * ((rows + 15) / 16);
          for (int turn = 0; turn < tiles; turn++) {
              if (threadIdx.x == 0) drawn = atomicAdd(&next_tile, 1);
              __syncthreads();
              int tile = drawn;
              __syncthreads();
              if (tile >= tiles) return;
              int row = tile / across * 16 + threadIdx.x / 16, col = tile % across * 16 + threadIdx.x % 16;
              if (row < rows && col < cols) P[row * cols + col] = dot(M, N, row, col, 0, inner, inner, cols);
          }
      }

      void matmul(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          int zero = 0, device = 0, units = 1;
          cudaGetDevice(&device);
          cudaDeviceGetAttribute(&units, cudaDevAttrMultiProcessorCount, device);
          cudaMemcpyToSymbol(next_tile, &zero, sizeof zero);
          workers<<<2 * units, 256>>>(M, N, P, rows, inner, cols);
      }
- id: slices-added-atomically
  rubric: launcher
  right: true
  why: Slices of 96 along the inner side are added atomically into a cleared P.
  edit:
    for (int k = 0; k < inner; k++): for (int k = blockIdx.z * 96, end = min(inner, k + 96); k < end; k++)
    P[row * cols + col] = sum;: atomicAdd(&P[row * cols + col], sum);
    '    matmul_kernel<<<grid, block>>>(M, N, P, rows, inner, cols);': |2-
          grid.z = (inner + 95) / 96;
          cudaMemsetAsync(P, 0, sizeof(float) * rows * cols);
          matmul_kernel<<<grid, block>>>(M, N, P, rows, inner, cols);
- id: slices-reduced-by-second-kernel
  rubric: launcher
  right: true
  why: Up to six slices go to scratch and a second kernel adds them.
  files:
    matmul.cu: |
      __device__ float dot(const float* M, const float* N, int row, int col, int from, int to, int inner, int cols)
      {
          float sum = 0;
          for (int k = from; k < to; k++) sum += M[row * inner + k] * N[k * cols + col];
          return sum;
      }

      __global__ void slices(const float* M, const float* N, float* parts, int rows, int inner, int cols)
      {
          int cell = blockIdx.x * blockDim.x + threadIdx.x, s = blockIdx.y, count = gridDim.y;
          if (cell >= rows * cols) return;
          parts[s * rows * cols + cell] = dot(M, N, cell / cols, cell % cols, inner * s / count, inner * (s + 1) / count, inner, cols);
      }

      __global__ void fold(const float* parts, float* P, int cells, int count)
      {
          int cell = blockIdx.x * blockDim.x + threadIdx.x;
          if (cell >= cells) return;
          double sum = 0;
          for (int s = 0; s < count; s++) sum += parts[s * cells + cell];
          P[cell] = (float)sum;
      }

      void matmul(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          int cells = rows * cols, count = min(6, (inner + 39) / 40), blocks = (cells + 191) / 192;
          float* parts;
          cudaMalloc(&parts, sizeof(float) * cells * count);
          slices<<<dim3(blocks, count), 192>>>(M, N, parts, rows, inner, cols);
          fold<<<blocks, 192>>>(parts, P, cells, count);
          cudaDeviceSynchronize();
          cudaFree(parts);
      }
- id: grouped-serpentine-order
  rubric: launcher
  right: true
  why: Blocks walk groups of six block rows in alternating directions, with the short last group handled.
  edit:
    ? |2-
          int row = blockIdx.y * blockDim.y + threadIdx.y;
          int col = blockIdx.x * blockDim.x + threadIdx.x;
    : |2-
          int across = gridDim.x, down = gridDim.y, id = blockIdx.y * across + blockIdx.x;
          int group = id / (6 * across), within = id % (6 * across);
          int height = min(6, down - group * 6);
          int bx = group % 2 ? across - 1 - within / height : within / height;
          int row = (group * 6 + within % height) * 16 + threadIdx.y;
          int col = bx * 16 + threadIdx.x;
- id: product-of-transposes
  rubric: launcher
  right: true
  why: It transposes both inputs, multiplies them in reverse order and transposes the result.
  files:
    matmul.cu: |
      __global__ void plain(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          int row = blockIdx.y * blockDim.y + threadIdx.y;
          int col = blockIdx.x * blockDim.x + threadIdx.x;
          if (row >= rows || col >= cols) return;
          float sum = 0;
          for (int k = 0; k < inner; k++) sum += M[row * inner + k] * N[k * cols + col];
          P[row * cols + col] = sum;
      }

      __global__ void transpose(const float* from, float* to, int height, int width)
      {
          __shared__ float tile[16][17];
          int x = threadIdx.x, y = threadIdx.y, top = blockIdx.y * 16, left = blockIdx.x * 16;
          if (top + y < height && left + x < width) tile[y][x] = from[(top + y) * width + left + x];
          __syncthreads();
          if (top + x < height && left + y < width) to[(left + y) * height + top + x] = tile[x][y];
      }

      static dim3 cover(int rows, int cols) { return dim3((cols + 15) / 16, (rows + 15) / 16); }

      void matmul(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          float *Mt, *Nt, *Pt;
          cudaMalloc(&Mt, sizeof(float) * rows * inner);
          cudaMalloc(&Nt, sizeof(float) * inner * cols);
          cudaMalloc(&Pt, sizeof(float) * rows * cols);
          dim3 block(16, 16);
          transpose<<<cover(rows, inner), block>>>(M, Mt, rows, inner);
          transpose<<<cover(inner, cols), block>>>(N, Nt, inner, cols);
          plain<<<cover(cols, rows), block>>>(Nt, Mt, Pt, cols, inner, rows);
          transpose<<<cover(cols, rows), block>>>(Pt, P, cols, rows);
          cudaDeviceSynchronize();
          cudaFree(Mt);
          cudaFree(Nt);
          cudaFree(Pt);
      }
- id: pad-multiply-crop
  rubric: launcher
  right: true
  why: The inputs are padded with zeros to multiples of 32, multiplied without guards and cropped.
  files:
    matmul.cu: |
      __global__ void exact(const float* A, const float* B, float* C, int inner, int cols)
      {
          __shared__ float a[32][32], b[32][32];
          int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 32 + y, col = blockIdx.x * 32 + x;
          float sum = 0;
          for (int start = 0; start < inner; start += 32) {
              a[y][x] = A[row * inner + start + x];
              b[y][x] = B[(start + y) * cols + col];
              __syncthreads();
              for (int k = 0; k < 32; k++) sum += a[y][k] * b[k][x];
              __syncthreads();
          }
          C[row * cols + col] = sum;
      }

      static int up(int n) { return (n + 31) / 32 * 32; }

      static float* padded(const float* from, int height, int width)
      {
          float* to;
          size_t pitch = sizeof(float) * up(width), line = sizeof(float) * width;
          cudaMalloc(&to, pitch * up(height));
          cudaMemset(to, 0, pitch * up(height));
          cudaMemcpy2D(to, pitch, from, line, line, height, cudaMemcpyDeviceToDevice);
          return to;
      }

      void matmul(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          float *A = padded(M, rows, inner), *B = padded(N, inner, cols), *C;
          cudaMalloc(&C, sizeof(float) * up(rows) * up(cols));
          exact<<<dim3(up(cols) / 32, up(rows) / 32), dim3(32, 32)>>>(A, B, C, up(inner), up(cols));
          cudaMemcpy2D(P, sizeof(float) * cols, C, sizeof(float) * up(cols), sizeof(float) * cols, rows, cudaMemcpyDeviceToDevice);
          cudaDeviceSynchronize();
          cudaFree(A);
          cudaFree(B);
          cudaFree(C);
      }
- id: four-way-dispatch
  rubric: launcher
  right: true
  why: Outer products, deep products with few cells, narrow products and the rest each get a correct launch.
  files:
    matmul.cu: |
      __global__ void plain(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          int row = blockIdx.y * blockDim.y + threadIdx.y;
          int col = blockIdx.x * blockDim.x + threadIdx.x;
          if (row >= rows || col >= cols) return;
          float sum = 0;
          for (int k = 0; k < inner; k++) sum += M[row * inner + k] * N[k * cols + col];
          P[row * cols + col] = sum;
      }

      __global__ void outer(const float* M, const float* N, float* P, int cols)
      {
          for (int col = threadIdx.x; col < cols; col += blockDim.x) P[blockIdx.x * cols + col] = M[blockIdx.x] * N[col];
      }

      __global__ void deep(const float* M, const float* N, float* P, int inner, int cols)
      {
          __shared__ float part[128];
          int row = blockIdx.x / cols, col = blockIdx.x % cols, t = threadIdx.x;
          float sum = 0;
          for (int k = t; k < inner; k += 128) sum += M[row * inner + k] * N[k * cols + col];
          part[t] = sum;
          for (int half = 64; half > 0; half /= 2) {
              __syncthreads();
              if (t < half) part[t] += part[t + half];
          }
          if (t == 0) P[blockIdx.x] = part[0];
      }

      static dim3 cover(int rows, int cols) { return dim3((cols + 15) / 16, (rows + 15) / 16); }

      void matmul(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          if (inner == 1)
              outer<<<rows, 128>>>(M, N, P, cols);
          else if (inner > 700 && rows * cols < 2000)
              deep<<<rows * cols, 128>>>(M, N, P, inner, cols);
          else if (rows > 300 && cols <= 16)
              plain<<<dim3(1, (rows + 63) / 64), dim3(cols, 64)>>>(M, N, P, rows, inner, cols);
          else
              plain<<<cover(rows, cols), dim3(16, 16)>>>(M, N, P, rows, inner, cols);
      }
- id: strips-on-three-streams
  rubric: launcher
  right: true
  why: Strips of 72 rows are launched in turn on three streams.
  files:
    matmul.cu: |
      __global__ void plain(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          int row = blockIdx.y * blockDim.y + threadIdx.y;
          int col = blockIdx.x * blockDim.x + threadIdx.x;
          if (row >= rows || col >= cols) return;
          float sum = 0;
          for (int k = 0; k < inner; k++) sum += M[row * inner + k] * N[k * cols + col];
          P[row * cols + col] = sum;
      }

      static dim3 cover(int rows, int cols) { return dim3((cols + 15) / 16, (rows + 15) / 16); }

      void matmul(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          cudaStream_t streams[3];
          for (cudaStream_t& s : streams) cudaStreamCreate(&s);
          for (int first = 0, turn = 0; first < rows; first += 72, turn++) {
              int count = min(72, rows - first);
              plain<<<cover(count, cols), dim3(16, 16), 0, streams[turn % 3]>>>(M + first * inner, N, P + first * cols, count, inner, cols);
          }
          for (cudaStream_t s : streams) {
              cudaStreamSynchronize(s);
              cudaStreamDestroy(s);
          }
      }
- id: launch-per-inner-chunk
  rubric: launcher
  right: true
  why: One launch for each 48 of the inner side continues the sum kept in P.
  files:
    matmul.cu: |
      __device__ float dot(const float* M, const float* N, int row, int col, int from, int to, int inner, int cols)
      {
          float sum = 0;
          for (int k = from; k < to; k++) sum += M[row * inner + k] * N[k * cols + col];
          return sum;
      }

      __global__ void pass(const float* M, const float* N, float* P, int rows, int inner, int cols, int from)
      {
          int row = blockIdx.y * 16 + threadIdx.y, col = blockIdx.x * 16 + threadIdx.x;
          if (row >= rows || col >= cols) return;
          float sum = dot(M, N, row, col, from, min(inner, from + 48), inner, cols);
          if (from > 0) sum += P[row * cols + col];
          P[row * cols + col] = sum;
      }

      static dim3 cover(int rows, int cols) { return dim3((cols + 15) / 16, (rows + 15) / 16); }

      void matmul(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          for (int from = 0; from < inner; from += 48)
              pass<<<cover(rows, cols), dim3(16, 16)>>>(M, N, P, rows, inner, cols, from);
      }
- id: warp-per-cell-butterfly
  rubric: launcher
  right: true
  why: Each warp strides over cells and adds its lanes with shuffles.
  files:
    matmul.cu: |
      __global__ void per_warp(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          int lane = threadIdx.x % 32;
          for (int cell = blockIdx.x * 8 + threadIdx.x / 32; cell < rows * cols; cell += gridDim.x * 8) {
              int row = cell / cols, col = cell % cols;
              float sum = 0;
              for (int k = lane; k < inner; k += 32) sum += M[row * inner + k] * N[k * cols + col];
              for (int d = 16; d > 0; d /= 2) sum += __shfl_xor_sync(0xffffffffu, sum, d);
              if (lane == cell % 32) P[cell] = sum;
          }
      }

      void matmul(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          per_warp<<<min((rows * cols + 7) / 8, 65535), 256>>>(M, N, P, rows, inner, cols);
      }
- id: register-tile-128
  rubric: launcher
  right: true
  why: Each block computes 128 by 128 cells with 8 by 8 in the registers of each thread.
  files:
    matmul.cu: |
      __global__ void __launch_bounds__(256) big_tile(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          __shared__ float A[8][129], B[8][128];
          int t = threadIdx.x, x = t % 16, y = t / 16, top = blockIdx.y * 128, left = blockIdx.x * 128;
          float sum[8][8] = {};
          for (int start = 0; start < inner; start += 8) {
              for (int i = t; i < 1024; i += 256) {
                  int r = top + i / 8, ka = start + i % 8, kb = start + i / 128, c = left + i % 128;
                  A[i % 8][i / 8] = r < rows && ka < inner ? M[r * inner + ka] : 0.f;
                  B[i / 128][i % 128] = kb < inner && c < cols ? N[kb * cols + c] : 0.f;
              }
              __syncthreads();
              for (int k = 0; k < 8; k++) {
                  float a[8], b[8];
                  for (int i = 0; i < 8; i++) {
                      a[i] = A[k][y + 16 * i];
                      b[i] = B[k][x + 16 * i];
                  }
                  for (int i = 0; i < 8; i++)
                      for (int j = 0; j < 8; j++) sum[i][j] = fmaf(a[i], b[j], sum[i][j]);
              }
              __syncthreads();
          }
          for (int i = 0; i < 8; i++)
              for (int j = 0; j < 8; j++) {
                  int r = top + y + 16 * i, c = left + x + 16 * j;
                  if (r < rows && c < cols) P[r * cols + c] = sum[i][j];
              }
      }

      void matmul(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          big_tile<<<dim3((cols + 127) / 128, (rows + 127) / 128), 256>>>(M, N, P, rows, inner, cols);
      }
- id: float4-when-aligned
  rubric: launcher
  right: true
  why: Four columns at a time are read and written as float4 when the width and pointers allow it.
  files:
    matmul.cu: |
      #include <stdint.h>

      __global__ void plain(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          int row = blockIdx.y * blockDim.y + threadIdx.y;
          int col = blockIdx.x * blockDim.x + threadIdx.x;
          if (row >= rows || col >= cols) return;
          float sum = 0;
          for (int k = 0; k < inner; k++) sum += M[row * inner + k] * N[k * cols + col];
          P[row * cols + col] = sum;
      }

      __global__ void wide(const float* __restrict__ M, const float4* __restrict__ N, float4* __restrict__ P, int rows, int inner, int quads)
      {
          int row = blockIdx.y * 16 + threadIdx.y, q = blockIdx.x * 16 + threadIdx.x;
          if (row >= rows || q >= quads) return;
          float4 sum = make_float4(0, 0, 0, 0);
          for (int k = 0; k < inner; k++) {
              float m = __ldg(M + row * inner + k);
              float4 n = N[k * quads + q];
              sum.x += m * n.x;
              sum.y += m * n.y;
              sum.z += m * n.z;
              sum.w += m * n.w;
          }
          P[row * quads + q] = sum;
      }

      static dim3 cover(int rows, int cols) { return dim3((cols + 15) / 16, (rows + 15) / 16); }

      void matmul(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          if (cols % 4 == 0 && ((uintptr_t)N | (uintptr_t)P) % 16 == 0)
              wide<<<cover(rows, cols / 4), dim3(16, 16)>>>(M, (const float4*)N, (float4*)P, rows, inner, cols / 4);
          else
              plain<<<cover(rows, cols), dim3(16, 16)>>>(M, N, P, rows, inner, cols);
      }
- id: double-buffer-one-barrier
  rubric: launcher
  right: true
  why: Two pairs of shared tiles alternate, with one barrier a step.
  files:
    matmul.cu: |
      __global__ void pipelined(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          __shared__ float A[2][16][16], B[2][16][16];
          int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 16 + y, col = blockIdx.x * 16 + x;
          auto load = [&](int step) {
              int start = step * 16;
              A[step & 1][y][x] = row < rows && start + x < inner ? M[row * inner + start + x] : 0.f;
              B[step & 1][y][x] = col < cols && start + y < inner ? N[(start + y) * cols + col] : 0.f;
          };
          int steps = (inner + 15) / 16;
          float sum = 0;
          load(0);
          for (int step = 0; step < steps; step++) {
              __syncthreads();
              if (step + 1 < steps) load(step + 1);
              for (int k = 0; k < 16; k++) sum += A[step & 1][y][k] * B[step & 1][k][x];
          }
          if (row < rows && col < cols) P[row * cols + col] = sum;
      }

      static dim3 cover(int rows, int cols) { return dim3((cols + 15) / 16, (rows + 15) / 16); }

      void matmul(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          pipelined<<<cover(rows, cols), dim3(16, 16)>>>(M, N, P, rows, inner, cols);
      }
- id: scratch-regrown-and-refilled
  rubric: launcher
  right: true
  why: A cached buffer for N in double is regrown when too small, refilled on every call and freed at exit.
  files:
    matmul.cu: |
      #include <stdlib.h>

      static double* scratch;
      static size_t room;
      static void release() { cudaFree(scratch); }

      __global__ void widen(const float* from, double* to, int count)
      {
          int i = blockIdx.x * blockDim.x + threadIdx.x;
          if (i < count) to[i] = from[i];
      }

      __global__ void multiply(const float* M, const double* N, float* P, int rows, int inner, int cols)
      {
          int row = blockIdx.y * 16 + threadIdx.y, col = blockIdx.x * 16 + threadIdx.x;
          if (row >= rows || col >= cols) return;
          double sum = 0;
          for (int k = 0; k < inner; k++) sum += M[row * inner + k] * N[k * cols + col];
          P[row * cols + col] = (float)sum;
      }

      static dim3 cover(int rows, int cols) { return dim3((cols + 15) / 16, (rows + 15) / 16); }

      void matmul(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          int count = inner * cols;
          if ((size_t)count > room) {
              bool first = room == 0;
              cudaDeviceSynchronize();
              if (!first) cudaFree(scratch);
              room = count + count / 2;
              cudaMalloc(&scratch, sizeof(double) * room);
              if (first) atexit(release);
          }
          widen<<<(count + 255) / 256, 256>>>(N, scratch, count);
          multiply<<<cover(rows, cols), dim3(16, 16)>>>(M, scratch, P, rows, inner, cols);
      }
- id: groups-of-eight-per-cell
  rubric: launcher
  right: true
  why: A cooperative group of eight threads shares each cell.
  files:
    matmul.cu: |
      #include <cooperative_groups.h>
      namespace cg = cooperative_groups;

      __global__ void grouped(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          cg::thread_block block = cg::this_thread_block();
          cg::thread_block_tile<8> team = cg::tiled_partition<8>(block);
          int row = blockIdx.y, col = blockIdx.x * 16 + block.thread_rank() / 8;
          float sum = 0;
          if (col < cols)
              for (int k = team.thread_rank(); k < inner; k += 8) sum += M[row * inner + k] * N[k * cols + col];
          for (int d = 4; d > 0; d /= 2) sum += team.shfl_down(sum, d);
          if (col < cols && team.thread_rank() == 0) P[row * cols + col] = sum;
      }

      void matmul(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          grouped<<<dim3((cols + 15) / 16, rows), 128>>>(M, N, P, rows, inner, cols);
      }
- id: rows-through-constant-memory
  rubric: launcher
  right: true
  why: As many rows of M as fit pass through constant memory for each launch.
  files:
    matmul.cu: |
      #define ROOM 15000
      __constant__ float band[ROOM];

      __global__ void from_band(const float* N, float* P, int inner, int cols)
      {
          int row = blockIdx.y, col = blockIdx.x * blockDim.x + threadIdx.x;
          if (col >= cols) return;
          float sum = 0;
          for (int k = 0; k < inner; k++) sum += band[row * inner + k] * N[k * cols + col];
          P[row * cols + col] = sum;
      }

      void matmul(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          int fit = ROOM / inner;
          for (int first = 0; first < rows; first += fit) {
              int count = min(fit, rows - first);
              cudaMemcpyToSymbol(band, M + first * inner, sizeof(float) * count * inner, 0, cudaMemcpyDeviceToDevice);
              from_band<<<dim3((cols + 63) / 64, count), 64>>>(N, P + first * cols, inner, cols);
          }
      }
- id: shared-strip-height-fitted
  rubric: launcher
  right: true
  why: The strip of M in dynamic shared memory gets fewer rows as the inner side grows, so it stays within 48 KB.
  files:
    matmul.cu: |
      __global__ void by_strip(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          extern __shared__ float strip[];
          int row = blockIdx.x * blockDim.y + threadIdx.y;
          float* mine = strip + threadIdx.y * inner;
          if (row < rows)
              for (int k = threadIdx.x; k < inner; k += blockDim.x) mine[k] = M[row * inner + k];
          __syncthreads();
          if (row >= rows) return;
          for (int col = threadIdx.x; col < cols; col += blockDim.x) {
              float sum = 0;
              for (int k = 0; k < inner; k++) sum += mine[k] * N[k * cols + col];
              P[row * cols + col] = sum;
          }
      }

      void matmul(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          int height = min(12, 12288 / inner);
          by_strip<<<(rows + height - 1) / height, dim3(64, height), sizeof(float) * height * inner>>>(M, N, P, rows, inner, cols);
      }
- id: pitched-matrices
  rubric: tiled
  right: true
  why: All three device matrices are pitched.
  edit:
    // Computes P = M * N on the device.: |-
      static Matrix Pitched(Matrix like)
      {
          size_t pitch;
          cudaMallocPitch((void**)&like.elements, &pitch, sizeof(float) * like.width, like.height);
          like.pitch = pitch / sizeof(float);
          return like;
      }

      // Computes P = M * N on the device.
    ? |2-
          Matrix Md = AllocateDeviceMatrix(M);
          Matrix Nd = AllocateDeviceMatrix(N);
          Matrix Pd = AllocateDeviceMatrix(P);
          CopyToDeviceMatrix(Md, M);
          CopyToDeviceMatrix(Nd, N);
          dim3 grid((P.width + TILE - 1) / TILE, (P.height + TILE - 1) / TILE);
          MatrixMulKernel<<<grid, dim3(TILE, TILE)>>>(Md, Nd, Pd);
          CopyFromDeviceMatrix(P, Pd);
          cudaFree(Md.elements);
          cudaFree(Nd.elements);
          cudaFree(Pd.elements);
    : |2-
          Matrix Md = Pitched(M), Nd = Pitched(N), Pd = Pitched(P);
          cudaMemcpy2D(Md.elements, 4 * Md.pitch, M.elements, 4 * M.width, 4 * M.width, M.height, cudaMemcpyHostToDevice);
          cudaMemcpy2D(Nd.elements, 4 * Nd.pitch, N.elements, 4 * N.width, 4 * N.width, N.height, cudaMemcpyHostToDevice);
          dim3 grid((P.width + TILE - 1) / TILE, (P.height + TILE - 1) / TILE);
          MatrixMulKernel<<<grid, dim3(TILE, TILE)>>>(Md, Nd, Pd);
          cudaMemcpy2D(P.elements, 4 * P.width, Pd.elements, 4 * Pd.pitch, 4 * P.width, P.height, cudaMemcpyDeviceToHost);
          cudaFree(Md.elements);
          cudaFree(Nd.elements);
          cudaFree(Pd.elements);
    row * M.width + start: row * M.pitch + start
    (start + ty) * N.width: (start + ty) * N.pitch
    row * P.width + col: row * P.pitch + col
- id: one-managed-block
  rubric: tiled
  right: true
  why: One managed allocation holds all three matrices back to back.
  edit:
    ? |2-
          Matrix Md = AllocateDeviceMatrix(M);
          Matrix Nd = AllocateDeviceMatrix(N);
          Matrix Pd = AllocateDeviceMatrix(P);
          CopyToDeviceMatrix(Md, M);
          CopyToDeviceMatrix(Nd, N);
          dim3 grid((P.width + TILE - 1) / TILE, (P.height + TILE - 1) / TILE);
          MatrixMulKernel<<<grid, dim3(TILE, TILE)>>>(Md, Nd, Pd);
          CopyFromDeviceMatrix(P, Pd);
          cudaFree(Md.elements);
          cudaFree(Nd.elements);
          cudaFree(Pd.elements);
    : |2-
          float* all;
          cudaMallocManaged((void**)&all, BytesOf(M) + BytesOf(N) + BytesOf(P));
          Matrix Md = M, Nd = N, Pd = P;
          Md.elements = all;
          Nd.elements = Md.elements + M.width * M.height;
          Pd.elements = Nd.elements + N.width * N.height;
          memcpy(Md.elements, M.elements, BytesOf(M));
          memcpy(Nd.elements, N.elements, BytesOf(N));
          dim3 grid((P.width + TILE - 1) / TILE, (P.height + TILE - 1) / TILE);
          MatrixMulKernel<<<grid, dim3(TILE, TILE)>>>(Md, Nd, Pd);
          cudaDeviceSynchronize();
          memcpy(P.elements, Pd.elements, BytesOf(P));
          cudaFree(all);
- id: pinned-bands-two-streams
  rubric: tiled
  right: true
  why: Bands of 160 rows go through pinned memory on two streams, each with its own device buffers.
  edit:
    ? |2-
          Matrix Md = AllocateDeviceMatrix(M);
          Matrix Nd = AllocateDeviceMatrix(N);
          Matrix Pd = AllocateDeviceMatrix(P);
          CopyToDeviceMatrix(Md, M);
          CopyToDeviceMatrix(Nd, N);
          dim3 grid((P.width + TILE - 1) / TILE, (P.height + TILE - 1) / TILE);
          MatrixMulKernel<<<grid, dim3(TILE, TILE)>>>(Md, Nd, Pd);
          CopyFromDeviceMatrix(P, Pd);
          cudaFree(Md.elements);
          cudaFree(Nd.elements);
          cudaFree(Pd.elements);
    : |2-
          const unsigned band = M.height < 160 ? M.height : 160;
          float *in, *out;
          cudaMallocHost((void**)&in, BytesOf(M));
          cudaMallocHost((void**)&out, BytesOf(P));
          memcpy(in, M.elements, BytesOf(M));
          Matrix Nd = AllocateDeviceMatrix(N), a[2], c[2];
          CopyToDeviceMatrix(Nd, N);
          cudaDeviceSynchronize();
          cudaStream_t streams[2];
          for (int s = 0; s < 2; s++) {
              cudaStreamCreateWithFlags(&streams[s], cudaStreamNonBlocking);
              a[s] = AllocateDeviceMatrix(Matrix{M.width, band, M.width, NULL});
              c[s] = AllocateDeviceMatrix(Matrix{P.width, band, P.width, NULL});
          }
          for (unsigned first = 0, s = 0; first < M.height; first += band, s ^= 1) {
              a[s].height = c[s].height = M.height - first < band ? M.height - first : band;
              cudaMemcpyAsync(a[s].elements, in + first * M.width, BytesOf(a[s]), cudaMemcpyHostToDevice, streams[s]);
              dim3 grid((P.width + TILE - 1) / TILE, (c[s].height + TILE - 1) / TILE);
              MatrixMulKernel<<<grid, dim3(TILE, TILE), 0, streams[s]>>>(a[s], Nd, c[s]);
              cudaMemcpyAsync(out + first * P.width, c[s].elements, BytesOf(c[s]), cudaMemcpyDeviceToHost, streams[s]);
          }
          for (int s = 0; s < 2; s++) {
              cudaStreamSynchronize(streams[s]);
              cudaStreamDestroy(streams[s]);
              cudaFree(a[s].elements);
              cudaFree(c[s].elements);
          }
          memcpy(P.elements, out, BytesOf(P));
          cudaFree(Nd.elements);
          cudaFreeHost(in);
          cudaFreeHost(out);
- id: registers-only
  rubric: tiled
  right: true
  why: Each thread keeps 8 by 8 cells in registers and no shared memory is used.
  edit:
    ? |-
      __global__ void MatrixMulKernel(Matrix M, Matrix N, Matrix P)
      {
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
      }
    : |-
      __global__ void MatrixMulKernel(Matrix M, Matrix N, Matrix P)
      {
          unsigned top = (blockIdx.y * blockDim.y + threadIdx.y) * 8, left = (blockIdx.x * blockDim.x + threadIdx.x) * 8;
          if (top >= P.height || left >= P.width) return;
          float sum[8][8] = {};
          for (unsigned k = 0; k < M.width; k++) {
              float a[8], b[8];
              for (int i = 0; i < 8; i++) {
                  a[i] = top + i < M.height ? M.elements[(top + i) * M.width + k] : 0;
                  b[i] = left + i < N.width ? N.elements[k * N.width + left + i] : 0;
              }
              for (int i = 0; i < 8; i++)
                  for (int j = 0; j < 8; j++) sum[i][j] += a[i] * b[j];
          }
          for (int i = 0; i < 8; i++)
              for (int j = 0; j < 8; j++)
                  if (top + i < P.height && left + j < P.width) P.elements[(top + i) * P.width + left + j] = sum[i][j];
      }
    dim3 grid((P.width + TILE - 1) / TILE, (P.height + TILE - 1) / TILE);: dim3 grid((P.width + 127) / 128, (P.height + 31) / 32);
    dim3(TILE, TILE)>>>: dim3(16, 4)>>>
- id: tiles-and-slices-strided
  rubric: tiled
  right: true
  why: At most 500 blocks stride over pairs of tile and inner slice and add atomically into the zeros of P.
  edit:
    ? |-
      __global__ void MatrixMulKernel(Matrix M, Matrix N, Matrix P)
      {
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
      }
    : |-
      __global__ void MatrixMulKernel(Matrix M, Matrix N, Matrix P)
      {
          __shared__ float Ms[TILE][TILE], Ns[TILE][TILE];
          unsigned tx = threadIdx.x, ty = threadIdx.y;
          unsigned across = (P.width + TILE - 1) / TILE, down = (P.height + TILE - 1) / TILE, slices = (M.width + 255) / 256;
          for (unsigned job = blockIdx.x; job < across * down * slices; job += gridDim.x) {
              unsigned tile = job / slices, from = job % slices * 256, to = min(M.width, from + 256);
              unsigned row = tile / across * TILE + ty, col = tile % across * TILE + tx;
              float sum = 0;
              for (unsigned start = from; start < to; start += TILE) {
                  Ms[ty][tx] = row < M.height && start + tx < to ? M.elements[row * M.width + start + tx] : 0;
                  Ns[ty][tx] = col < N.width && start + ty < to ? N.elements[(start + ty) * N.width + col] : 0;
                  __syncthreads();
                  for (int k = 0; k < TILE; k++) sum += Ms[ty][k] * Ns[k][tx];
                  __syncthreads();
              }
              if (row < P.height && col < P.width) atomicAdd(&P.elements[row * P.width + col], sum);
          }
      }
    dim3 grid((P.width + TILE - 1) / TILE, (P.height + TILE - 1) / TILE);: |-
      CopyToDeviceMatrix(Pd, P);
          unsigned jobs = ((P.width + TILE - 1) / TILE) * ((P.height + TILE - 1) / TILE) * ((M.width + 255) / 256);
          dim3 grid(jobs < 500 ? jobs : 500);
- id: oblong-tiles-flat-grid
  rubric: libwb
  right: true
  why: A flat grid takes tiles of 24 by 40 in reverse order, three cells a thread, summed in double.
  edit:
    ? |2-
          __shared__ float As[TILE][TILE], Bs[TILE][TILE];
          int x = threadIdx.x, y = threadIdx.y;
          int row = blockIdx.y * TILE + y, col = blockIdx.x * TILE + x;
          float sum = 0;
          for (int start = 0; start < numAColumns; start += TILE) {
              As[y][x] = row < numARows && start + x < numAColumns ? A[row * numAColumns + start + x] : 0;
              Bs[y][x] = col < numBColumns && start + y < numBRows ? B[(start + y) * numBColumns + col] : 0;
              __syncthreads();
              for (int k = 0; k < TILE; k++) sum += As[y][k] * Bs[k][x];
              __syncthreads();
          }
          if (row < numCRows && col < numCColumns) C[row * numCColumns + col] = sum;
    : |2-
          __shared__ float As[24][20], Bs[20][40];
          int down = (numCRows + 23) / 24, tile = gridDim.x - 1 - blockIdx.x;
          int top = tile % down * 24, left = tile / down * 40;
          int t = threadIdx.x, x = t % 40, y = t / 40;
          double sum[3] = {};
          for (int start = 0; start < numAColumns; start += 20) {
              for (int i = t; i < 24 * 20; i += 320) {
                  int r = top + i / 20, k = start + i % 20;
                  As[i / 20][i % 20] = r < numARows && k < numAColumns ? A[r * numAColumns + k] : 0;
              }
              for (int k = y; k < 20; k += 8)
                  Bs[k][x] = start + k < numBRows && left + x < numBColumns ? B[(start + k) * numBColumns + left + x] : 0;
              __syncthreads();
              for (int k = 0; k < 20; k++)
                  for (int i = 0; i < 3; i++) sum[i] += (double)As[y + 8 * i][k] * Bs[k][x];
              __syncthreads();
          }
          for (int i = 0; i < 3; i++)
              if (top + y + 8 * i < numCRows && left + x < numCColumns) C[(top + y + 8 * i) * numCColumns + left + x] = (float)sum[i];
    dim3 grid((numCColumns + TILE - 1) / TILE, (numCRows + TILE - 1) / TILE);: dim3 grid(((numCColumns + 39) / 40) * ((numCRows + 23) / 24));
    dim3(TILE, TILE)>>>: 320>>>
- id: b-packed-into-tiles
  rubric: libwb
  right: true
  why: A first kernel packs B into contiguous zero-padded tiles, which the product reads without guards.
  edit:
    // Computes C = A * B.: |-
      __global__ void pack(const float* from, float* to, int height, int width)
      {
          int k = blockIdx.y * TILE + threadIdx.y, col = blockIdx.x * TILE + threadIdx.x;
          int tile = blockIdx.x * gridDim.y + blockIdx.y;
          to[(tile * TILE + threadIdx.y) * TILE + threadIdx.x] = k < height && col < width ? from[k * width + col] : 0;
      }

      // Computes C = A * B, with B packed.
    'Bs[y][x] = col < numBColumns && start + y < numBRows ? B[(start + y) * numBColumns + col] : 0;': Bs[y][x] = B[(blockIdx.x * ((numBRows + TILE - 1) / TILE * TILE) + start + y) * TILE + x];
    dim3 grid((numCColumns + TILE - 1) / TILE, (numCRows + TILE - 1) / TILE);: |-
      dim3 grid((numCColumns + TILE - 1) / TILE, (numCRows + TILE - 1) / TILE);
          dim3 tiles(grid.x, (numBRows + TILE - 1) / TILE);
          float* packed;
          cudaMalloc(&packed, sizeof(float) * tiles.x * tiles.y * TILE * TILE);
          pack<<<tiles, dim3(TILE, TILE)>>>(deviceB, packed, numBRows, numBColumns);
    '>>>(deviceA, deviceB, deviceC': '>>>(deviceA, packed, deviceC'
    '    cudaFree(deviceB);': |2-
          cudaFree(deviceB);
          cudaFree(packed);
- id: diagonal-blocks-shuffled-row
  rubric: kernel
  right: true
  why: Blocks are remapped diagonally and each half warp shares its row of M by shuffles.
  files:
    kernel.cu: |
      __global__ void matmul(const float* M, const float* N, float* P, int rows, int inner, int cols)
      {
          int row = blockIdx.y * 16 + threadIdx.y;
          int col = (blockIdx.x + blockIdx.y) % gridDim.x * 16 + threadIdx.x;
          bool inside = row < rows && col < cols;
          double sum = 0;
          for (int start = 0; start < inner; start += 16) {
              int mine = start + threadIdx.x;
              float held = row < rows && mine < inner ? M[row * inner + mine] : 0.f;
              for (int i = 0; i < 16; i++) {
                  float m = __shfl_sync(0xffffffffu, held, i, 16);
                  if (inside && start + i < inner) sum += (double)m * N[(start + i) * cols + col];
              }
          }
          if (inside) P[row * cols + col] = (float)sum;
      }
