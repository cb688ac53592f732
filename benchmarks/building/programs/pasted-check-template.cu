#include <iostream>
#define checkCudaErrors(val) check((val), #val, __FILE__, __LINE__)
#ifdef __DRIVER_TYPES_H__
static const char* describe(cudaError_t error) { return cudaGetErrorString(error); }
#endif
template <typename T> void check(T err, const char* const call, const char* const file, const int line) {
    if (err) std::cerr << file << ":" << line << describe(err) << call << std::endl;
}
int main() { checkCudaErrors(cudaFree(0)); }
