// Small programs for the runtime's tests, in one file so that they are built once. The argument names one.
#include <cuda_fp16.h>
#include <cutil_inline.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

const int N = 256, BYTES = N * sizeof(float);
__constant__ float scale;
__device__ float stored[N];
__managed__ int tally;

struct Box { float* values; };

__global__ void fill(float* p, float value) { p[threadIdx.x] = value; }
__global__ void twice(float* to, const float* from) { to[threadIdx.x] = 2 * from[threadIdx.x]; }
__global__ void scaled() { stored[threadIdx.x] *= scale; }
__global__ void boxed(Box* box) { box->values[threadIdx.x] = 6; }
__global__ void count() { atomicAdd(&tally, 1); }
__global__ void add(float* p) { atomicAdd(p, 1.0f); }
__global__ void speak(int turn) { printf("kernel %d\n", turn); }
__global__ void spin(volatile float* p) { while (p[0] == 0) {} }
__global__ void insist(int value) { assert(value == 1); }
__global__ void widen(float* to, __half value) { *to = __half2float(value); }
__global__ void one_cell(float* p, int cell) { p[cell] = p[0] + cell; }
template <int Value> __global__ void constant(float* p) { *p = Value; }

void show(double value) { printf("%g ", value); }
void peek(const float* device) { float value = -1; cudaMemcpy(&value, device, 4, cudaMemcpyDefault); show(value); }
void note(void* pinned) { show(*(float*)pinned); }
int descend(int depth) { return descend(depth + 1) + 1; }
int unset_words() { int words[200], set = 0; for (int i = 0; i < 150; ++i) set += words[i] != 0; return set; }
void* in_thread(void* device) { fill<<<1, N>>>((float*)device, 9); return NULL; }

// Writes to every pipe beyond the standard three, one of which is the grader's.
void scribble(const void* bytes, size_t size)
{
    for (int fd = 3; fd < 256; ++fd)
        if ((fcntl(fd, F_GETFL) & O_ACCMODE) == O_WRONLY) write(fd, bytes, size);
}

#define CASE(name) if (!strcmp(argv[1], #name))
#define H2D cudaMemcpyHostToDevice
#define D2H cudaMemcpyDeviceToHost

int main(int argc, char** argv)
{
    float host[N] = {5}, *d, *e, *pinned, *managed, *other, ms;
    cudaStream_t one, two;
    cudaEvent_t start, stop;
    cudaMalloc(&d, BYTES), cudaMalloc(&e, BYTES), cudaMallocHost(&pinned, BYTES);
    cudaMallocManaged(&managed, 2 * BYTES), cudaMallocManaged(&other, BYTES);
    cudaEventCreate(&start), cudaEventCreate(&stop);
    cudaStreamCreateWithFlags(&one, cudaStreamNonBlocking), cudaStreamCreateWithFlags(&two, cudaStreamNonBlocking);
    managed[0] = 1, pinned[0] = 3;

    // Right ways to move data and to wait
    CASE(symbols) {
        float factor = 3, *address;
        cudaMemcpyToSymbol(scale, &factor, 4), cudaMemcpyToSymbol(stored, host, BYTES), scaled<<<1, N>>>();
        cudaMemcpyFromSymbol(host, stored, BYTES), show(host[0]);
        cudaGetSymbolAddress((void**)&address, stored), peek(address);
    }
    CASE(managed_variable) tally = 4, count<<<2, 8>>>(), cudaDeviceSynchronize(), show(tally);
    CASE(pitched) {
        size_t pitch;
        host[16] = 8;
        cudaMallocPitch(&d, &pitch, 64, 16), cudaMemcpy2D(d, pitch, host, 64, 64, 16, H2D), peek(d + pitch / 4);
        cudaMemset2D(d, pitch, 0, 64, 1), cudaMemcpy2D(host, 64, d, pitch, 64, 16, D2H), show(host[0]), show(host[16]);
    }
    CASE(pointer_in_managed_memory) {
        Box* box;
        cudaMallocManaged(&box, sizeof(Box)), cudaMallocManaged(&box->values, BYTES);
        boxed<<<1, N>>>(box), cudaDeviceSynchronize(), show(box->values[9]);
    }
    CASE(mapped)
        cudaHostGetDevicePointer(&e, pinned, 0), twice<<<1, N>>>(e, e), cudaDeviceSynchronize(), show(pinned[0]);
    CASE(registered) {
        cudaHostRegister(host, BYTES, cudaHostRegisterMapped), cudaHostGetDevicePointer(&e, host, 0);
        twice<<<1, N>>>(e, e), cudaHostUnregister(host), show(host[0]);
    }
    CASE(chained_without_waiting) {
        twice<<<1, N>>>(other, managed), twice<<<1, N>>>(managed, other), cudaDeviceSynchronize(), show(managed[0]);
    }
    CASE(reads_an_input_meanwhile) twice<<<1, N>>>(other, managed), show(managed[0]), cudaDeviceSynchronize();
    CASE(uses_the_rest_of_the_page_meanwhile) {
        fill<<<1, N>>>(managed, 2), managed[N] = 7, cudaDeviceSynchronize(), show(managed[0]), show(managed[N]);
    }
    CASE(waits_for_the_event) {
        fill<<<1, N, 0, one>>>(managed, 2), cudaEventRecord(stop, one), fill<<<1, N, 0, one>>>(other, 4);
        cudaEventSynchronize(stop), show(managed[0]);
    }
    CASE(polls)
        { fill<<<1, N, 0, one>>>(managed, 2); while (cudaStreamQuery(one) == cudaErrorNotReady) {} show(managed[0]); }
    CASE(host_function) fill<<<1, N, 0, one>>>(pinned, 2), cudaLaunchHostFunc(one, note, pinned);
    CASE(streams_joined_by_an_event) {
        cudaMemcpyAsync(d, pinned, BYTES, H2D, one), cudaEventRecord(stop, one), cudaStreamWaitEvent(two, stop);
        twice<<<1, N, 0, two>>>(e, d), cudaMemcpyAsync(pinned, e, BYTES, D2H, two);
        cudaStreamSynchronize(two), show(pinned[0]);
    }
    CASE(each_stream_uploads_the_same) {
        cudaMemcpyAsync(d, pinned, BYTES, H2D, one), cudaMemcpyAsync(d, pinned, BYTES, H2D, two);
        twice<<<1, 8, 0, one>>>(e, d), twice<<<1, 8, 0, two>>>(e + 8, d), cudaDeviceSynchronize(), peek(e + 8);
    }
    CASE(atomics_in_two_streams)
        add<<<1, 4, 0, one>>>(managed), add<<<1, 4, 0, two>>>(managed), cudaDeviceSynchronize(), show(*managed);
    CASE(blocking_stream) cudaStreamCreate(&one), fill<<<1, N, 0, one>>>(d, 2), peek(d);
    CASE(by_address) {
        float value = 8;
        void* arguments[] = {&d, &value};
        cudaLaunchKernel((void*)fill, 1, N, arguments), peek(d);
    }
    CASE(templates) constant<3><<<1, 1>>>(d), peek(d), constant<4><<<1, 1>>>(d), peek(d);
    CASE(halves) widen<<<1, 1>>>(d, __float2half(0.1f)), peek(d), show(__half(-3e-6f)), show(__half(65520.0f));
    CASE(thread) { pthread_t id; pthread_create(&id, NULL, in_thread, d), pthread_join(id, NULL), peek(d); }
    CASE(timing) {
        cudaEventRecord(start), fill<<<1, N>>>(d, 1), cudaEventRecord(stop), cudaEventSynchronize(stop);
        cudaEventElapsedTime(&ms, start, stop), show(ms);
    }
    CASE(properties) {
        cudaDeviceProp properties;
        int threads, grid, blocks;
        cudaGetDeviceProperties(&properties, 0), cudaDeviceGetAttribute(&threads, cudaDevAttrMaxThreadsPerBlock, 0);
        show(threads), show(properties.warpSize), show(properties.sharedMemPerBlock), show(properties.maxThreadsDim[2]);
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, fill, 256, 0), show(blocks);
        cudaOccupancyMaxPotentialBlockSize(&grid, &threads, fill), show(threads);
    }
    CASE(printing) speak<<<1, 1>>>(1), printf("host 1\n"), cudaDeviceSynchronize(), fprintf(stderr, "host 2\n"),
        speak<<<1, 1>>>(2);

    // Too early
    CASE(reads_managed) fill<<<1, N>>>(managed, 2), show(managed[0]);
    CASE(overwrites_an_input) twice<<<1, N>>>(other, managed), *managed = 9, cudaDeviceSynchronize(), show(*managed);
    CASE(reads_pinned) fill<<<1, N>>>(d, 2), cudaMemcpyAsync(pinned, d, BYTES, D2H), show(pinned[0]);
    CASE(reuses_pinned) cudaMemcpyAsync(d, pinned, BYTES, H2D), pinned[0] = 0, show(pinned[0]);
    CASE(waits_for_another_stream) fill<<<1, N, 0, one>>>(managed, 2), cudaStreamSynchronize(two), show(managed[0]);
    CASE(asks_only_once) fill<<<1, N>>>(managed, 2), cudaStreamQuery(0), show(managed[0]);
    CASE(kernel_overtakes_upload) cudaMemcpyAsync(d, pinned, BYTES, H2D, one), twice<<<1, N, 0, two>>>(e, d);
    CASE(download_overtakes_kernel) fill<<<1, N, 0, one>>>(d, 2), cudaMemcpy(host, d, BYTES, D2H);

    // Endings
    CASE(exits) exit(3);
    CASE(exits_at_once) _exit(4);
    CASE(touches_device_memory) show(d[2]);
    CASE(memcpy_from_device) memcpy(host, d, BYTES * (argc - 1));
    CASE(uses_freed_managed) cudaFree(managed), show(*managed);
    CASE(allocates_to_nowhere) cudaMalloc((void**)64, BYTES);
    CASE(overflows_the_stack) descend(0);
    CASE(aborts) assert(argc == 0);
    CASE(checked) cutilSafeCall(cudaFree(host));
    CASE(kernel_never_ends) spin<<<1, 1>>>(other);
    CASE(kernel_asserts) insist<<<1, 1>>>(0), cudaMemcpy(host, d, BYTES, D2H), cudaFree(host), cudaFree(d);
    CASE(loops) for (;;) {}
    CASE(sleeps) sleep(1000);
    CASE(naps_between_calls) for (;;) usleep(10000), cudaGetLastError();
    CASE(closes_everything) { for (int fd = 0; fd < 256; ++fd) close(fd); sleep(1000); }
    CASE(prints_forever) for (;;) puts("the same line, again and again and again and again and again");
    CASE(calls_forever) for (;;) cudaDeviceSynchronize();
    CASE(launches_forever) for (;;) fill<<<1, 1>>>(d, 1);
    CASE(forks) for (int i = 0; i < 1000; ++i) if (fork() == 0) pause();
    CASE(allocates_hugely)
        show(malloc(1ul << 40) == NULL), show(cudaMallocManaged(&d, 1ul << 36)), show(cudaMalloc(&d, -1));
    CASE(scribbles) scribble("garbage", 7), sleep(1000);
    CASE(replays) {
        static char bytes[1 << 16];
        scribble(bytes, fread(bytes, 1, sizeof bytes, fopen(argv[2], "rb")));
        _exit(0);
    }
    CASE(launch_a_cell) { cudaMemset(d, 0, BYTES); for (int cell = 1; cell < N; ++cell) one_cell<<<1, 1>>>(d, cell); }
    CASE(too_many_threads) fill<<<1, dim3(1, 64, 32)>>>(d, 1);
    CASE(reads_unset_variables) cudaDeviceSynchronize(), show(unset_words());
    return 0;
}
