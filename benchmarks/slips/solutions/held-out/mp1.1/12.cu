// index: xPos yPos j mIndex nIndex
// size: MATRIX_SIZE numBytes
// array: M.elements N.elements P.elements gpuM gpuN gpuP gpuM.elements gpuN.elements gpuP.elements
__global__ void MatrixMulKernel(Matrix M, Matrix N, Matrix P)
{
	int xPos, yPos;
	int mIndex, nIndex;
	int j;
	float total;

	xPos = threadIdx.x + blockIdx.x * blockDim.x;
	yPos = threadIdx.y + blockIdx.y * blockDim.y;

	if ((xPos < MATRIX_SIZE) && (yPos < MATRIX_SIZE))
	{
		total = 0;
		for (j = 0; j < MATRIX_SIZE; j++)
		{
			mIndex = j + (yPos * MATRIX_SIZE);
			nIndex = xPos + (j * MATRIX_SIZE);
			total = total + (M.elements[mIndex] * N.elements[nIndex]);
		}
		P.elements[xPos + (yPos * MATRIX_SIZE)] = total;
	}
}
// Host code
	int numBytes = MATRIX_SIZE * MATRIX_SIZE * sizeof(float);

	/* Step 1: same dimensions as on the host, but device pointers */
	Matrix gpuM = M;
	Matrix gpuN = N;
	Matrix gpuP = P;
	cudaMalloc((void **) &gpuM.elements, numBytes);
	cudaMalloc((void **) &gpuN.elements, numBytes);
	cudaMalloc((void **) &gpuP.elements, numBytes);

	/* Step 2: copy M and N */
	cudaMemcpy(gpuM.elements, M.elements, numBytes, cudaMemcpyHostToDevice);
	cudaMemcpy(gpuN.elements, N.elements, numBytes, cudaMemcpyHostToDevice);

	/* Step 3: run the kernel */
	dim3 gridSize(1, 1, 1);
	dim3 blockSize(MATRIX_SIZE, MATRIX_SIZE, 1);
	MatrixMulKernel<<<gridSize, blockSize>>>(gpuM, gpuN, gpuP);

	cudaError_t status = cudaGetLastError();
	if (status != cudaSuccess)
	{
		printf("Kernel failed: %s\n", cudaGetErrorString(status));
	}

	/* Step 4: copy P back and clean up */
	cudaMemcpy(P.elements, gpuP.elements, numBytes, cudaMemcpyDeviceToHost);
	cudaFree(gpuM.elements);
	cudaFree(gpuN.elements);
	cudaFree(gpuP.elements);
