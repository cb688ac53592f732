#include <stdio.h>
static const char* name(cudaError_t error) {
    switch (error) {
        case cudaSuccess: return "fine";
        case cudaErrorPriorLaunchFailure: return "earlier launch";
        case cudaErrorInvalidTexture: return "texture";
        case cudaErrorECCUncorrectable: return "ecc";
        case cudaErrorUnsupportedPtxVersion: return "ptx";
        default: return cudaGetErrorName(error);
    }
}
int main() { puts(name(cudaGetLastError())); }
