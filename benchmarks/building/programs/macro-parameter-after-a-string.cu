#include <stdio.h>
#define FATAL(msg, ...) \
    do { \
        fprintf(stderr, "[%s:%d] "msg"\n", __FILE__, __LINE__, ##__VA_ARGS__); \
        exit(-1); \
    } while (0)
int main() {
    if (cudaDeviceSynchronize() != cudaSuccess) FATAL("Unable to launch kernel");
}
