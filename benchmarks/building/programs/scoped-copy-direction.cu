int main() {
    float host, *p;
    cudaError error = cudaMalloc(reinterpret_cast<void**>(&p), 4);
    enum cudaMemcpyKind kind = cudaMemcpyKind::cudaMemcpyHostToDevice;
    ::cudaMemcpy(p, &host, 4, kind);
    return error != cudaError::cudaSuccess;
}
