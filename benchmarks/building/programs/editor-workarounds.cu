#ifdef __INTELLISENSE__
void __syncthreads();
#endif
#ifndef __CUDACC__
#define __CUDACC__
#endif
#ifdef _WIN32
#include <windows.h>
#else
#include <sys/time.h>
#include <unistd.h>
#endif
#pragma warning(disable : 4996)
__global__ void k() { __syncthreads(); }
int main() {
    struct timeval now;
    gettimeofday(&now, NULL);
    k<<<1, 1>>>();
}
