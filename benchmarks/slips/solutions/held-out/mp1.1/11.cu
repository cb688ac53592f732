// index: r c i
// size: M.width N.width P.width P.height
// array: M.elements N.elements P.elements d_M d_N d_P
__global__ void MatrixMulKernel(Matrix M, Matrix N, Matrix P)
{
  // one thread for each entry of P
  int r = threadIdx.y;
  int c = threadIdx.x;

  float dot = 0.0f;

  // go across the row of M and down the column of N
  for(int i = 0; i < M.width; i++){
    dot += M.elements[r*M.width + i] * N.elements[i*N.width + c];
  }

  P.elements[r*P.width + c] = dot;
}
// Host code
    // make room on the GPU
    Matrix d_M = AllocateDeviceMatrix(M);
    Matrix d_N = AllocateDeviceMatrix(N);
    Matrix d_P = AllocateDeviceMatrix(P);

    // send the inputs over
    CopyToDeviceMatrix(d_M, M);
    CopyToDeviceMatrix(d_N, N);

    dim3 threads(P.width, P.height);
    MatrixMulKernel<<<1, threads>>>(d_M, d_N, d_P);
    cudaDeviceSynchronize();

    // get the answer back
    CopyFromDeviceMatrix(P, d_P);

    cudaFree(d_M.elements);
    cudaFree(d_N.elements);
    cudaFree(d_P.elements);
