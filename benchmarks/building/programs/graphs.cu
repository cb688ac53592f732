__global__ void k() {}
int main() {
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaStreamCreate(&stream);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    k<<<1, 1, 0, stream>>>();
    cudaStreamEndCapture(stream, &graph);
}
