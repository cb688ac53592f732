// index: local_x local_y global_x global_y start e
// size: M.width M.height N.width N.height P.width P.height M.pitch N.pitch P.pitch TILE grid_w grid_h
// array: m_shared n_shared M.elements N.elements P.elements M_gpu N_gpu P_gpu
#define TILE 32

__global__ void MatrixMulKernel(Matrix M, Matrix N, Matrix P)
{
   __shared__ float m_shared[TILE][TILE];
   __shared__ float n_shared[TILE][TILE];

   const unsigned int local_x = threadIdx.x;
   const unsigned int local_y = threadIdx.y;
   const unsigned int global_x = blockDim.x*blockIdx.x + local_x;
   const unsigned int global_y = blockDim.y*blockIdx.y + local_y;

   float result = 0;

   //slide the window along the shared dimension
   for (unsigned int start = 0; start < M.width; start += TILE)
   {
      //clear my slot first, then fill it in if there is real data
      m_shared[local_y][local_x] = 0;
      n_shared[local_y][local_x] = 0;

      if (start + local_x < M.width && global_y < M.height)
         m_shared[local_y][local_x] = M.elements[M.pitch*global_y + start + local_x];
      if (global_x < N.width && start + local_y < N.height)
         n_shared[local_y][local_x] = N.elements[N.pitch*(start + local_y) + global_x];

      __syncthreads();

      for (unsigned int e = 0; e < TILE; ++e)
         result += m_shared[local_y][e]*n_shared[e][local_x];

      __syncthreads();
   }

   if (global_x < P.width && global_y < P.height)
      P.elements[P.pitch*global_y + global_x] = result;
}
// Host code
   Matrix M_gpu = AllocateDeviceMatrix(M);
   CopyToDeviceMatrix(M_gpu, M);

   Matrix N_gpu = AllocateDeviceMatrix(N);
   CopyToDeviceMatrix(N_gpu, N);

   Matrix P_gpu = AllocateDeviceMatrix(P);
   CopyToDeviceMatrix(P_gpu, P);

   //need one more block if it doesnt divide evenly
   int grid_w = P.width/TILE;
   if (P.width % TILE != 0) grid_w++;
   int grid_h = P.height/TILE;
   if (P.height % TILE != 0) grid_h++;

   dim3 block_dims(TILE, TILE, 1);
   dim3 grid_dims(grid_w, grid_h, 1);
   MatrixMulKernel<<<grid_dims, block_dims>>>(M_gpu, N_gpu, P_gpu);

   CopyFromDeviceMatrix(P, P_gpu);

   FreeDeviceMatrix(&P_gpu);
   FreeDeviceMatrix(&N_gpu);
   FreeDeviceMatrix(&M_gpu);
