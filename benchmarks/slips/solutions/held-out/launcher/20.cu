// index: tid r c k
// size: rows inner cols n_elems n_threads n_blocks
// array: M N P
__global__ void matmul_kernel(const float* M, const float* N, float* P, int rows, int inner, int cols)
{
  /* same idea as vector add: treat P as one long array */
  int tid = blockIdx.x * blockDim.x + threadIdx.x;
  if (tid >= rows * cols)
    return;

  int r = tid / cols;
  int c = tid % cols;

  const float *m_row = &M[r * inner];
  float ans = 0;
  for (int k = 0; k < inner; k++)
    ans += m_row[k] * N[c + k * cols];

  P[tid] = ans;
}
// Host code
  int n_elems = rows * cols;
  int n_threads = 256;
  int n_blocks = (n_elems + n_threads - 1) / n_threads;

  matmul_kernel<<<n_blocks, n_threads>>>(M, N, P, rows, inner, cols);
  cudaDeviceSynchronize();
