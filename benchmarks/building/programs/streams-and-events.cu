__global__ void k(float* p) { *p = 1; }
void CUDART_CB finished(void*) {}
int main() {
    cudaStream_t streams[2];
    cudaEvent_t event;
    float* p;
    cudaHostAlloc((void**)&p, 4, cudaHostAllocDefault);
    cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
    for (auto& stream : streams) cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    k<<<1, 1, 0, streams[0]>>>(p);
    cudaEventRecordWithFlags(event, streams[0], cudaEventRecordDefault);
    cudaStreamWaitEvent(streams[1], event, cudaEventWaitDefault);
    cudaLaunchHostFunc(cudaStreamPerThread, finished, p);
}
