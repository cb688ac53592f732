#pragma once

// Each computes C = A * B for row-major n x n matrices that the device can reach, with blocks of block_dim x block_dim.
void matmul_1(const int* A, const int* B, int* C, unsigned int n, unsigned int block_dim);
void matmul_2(const float* A, const float* B, float* C, unsigned int n, unsigned int block_dim);
void matmul_3(const double* A, const double* B, double* C, unsigned int n, unsigned int block_dim);
