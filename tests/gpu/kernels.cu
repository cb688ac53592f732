// Every kernel here ends by itself.
struct Line { char tag; double slope; int offset; };

__managed__ int calls = 40;
__constant__ int step;

extern "C" __global__ void line(int* out, Line by) { out[threadIdx.x] = by.slope * threadIdx.x + by.offset + by.tag; }
extern "C" __global__ void count(int* out) { *out = calls += step; }
extern "C" __global__ void greet(int number) { printf("thread %d has %d\n", threadIdx.x, number); }
extern "C" __global__ void store(int* out, long long index) { out[index] = 7; }
extern "C" __global__ void load(int* out, long long index) { out[0] = out[index] + 1; }
extern "C" __global__ void insist(int number) { assert(number == 1); }
extern "C" __global__ void stop(int number) { if (number) __trap(); }

extern "C" __global__ void share(int* out) {
    extern __shared__ volatile int room[];
    room[15000] = 9;
    *out = room[15000];
}

extern "C" __global__ void wait(long long cycles) {
    for (long long start = clock64(); clock64() - start < cycles;) {}
}
