#include "matmul.cuh"

// Your kernel goes here. One template can serve all three types.

void matmul_1(const int* A, const int* B, int* C, unsigned int n, unsigned int block_dim) {}
void matmul_2(const float* A, const float* B, float* C, unsigned int n, unsigned int block_dim) {}
void matmul_3(const double* A, const double* B, double* C, unsigned int n, unsigned int block_dim) {}
