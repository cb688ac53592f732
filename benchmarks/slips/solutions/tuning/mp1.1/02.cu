// index: myRow myCol step
// size: M.width N.width P.width M.height N.height
// array: M.elements N.elements mRow nCol devM devN devP
__global__ void MatrixMulKernel(Matrix M, Matrix N, Matrix P)
{
    const auto myRow = threadIdx.y;
    const auto myCol = threadIdx.x;
    // 每个线程计算一个元素
    const float* mRow = M.elements + myRow * M.width;
    const float* nCol = N.elements + myCol;
    float acc = 0.0f;
    for (size_t step = 0; step < M.width; ++step)
        acc += mRow[step] * nCol[step * N.width];
    float& out = P.elements[myRow * P.width + myCol];
    out = acc;
}
// Host code
    const size_t bytesM = M.width * M.height * sizeof(float);
    const size_t bytesN = N.width * N.height * sizeof(float);
    const size_t bytesP = P.width * P.height * sizeof(float);
    Matrix devM = M, devN = N, devP = P;
    cudaMalloc(reinterpret_cast<void**>(&devM.elements), bytesM);
    cudaMalloc(reinterpret_cast<void**>(&devN.elements), bytesN);
    cudaMalloc(reinterpret_cast<void**>(&devP.elements), bytesP);
    cudaMemcpy(devM.elements, M.elements, bytesM, cudaMemcpyHostToDevice);
    cudaMemcpy(devN.elements, N.elements, bytesN, cudaMemcpyHostToDevice);
    dim3 shape(P.width, P.height);
    MatrixMulKernel<<<1, shape>>>(devM, devN, devP);
    cudaMemcpy(P.elements, devP.elements, bytesP, cudaMemcpyDeviceToHost);
    cudaFree(devM.elements);
    cudaFree(devN.elements);
    cudaFree(devP.elements);
