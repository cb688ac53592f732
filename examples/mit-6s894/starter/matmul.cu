// Each launcher computes c = a * b. a is size_i x size_k, b is size_k x size_j, and all are row-major, on the device.

namespace matmul_l1 {

__global__ void matmul_l1(int size_i, int size_j, int size_k, const float* a, const float* b, float* c)
{
    // Your kernel goes here.
}

void launch_matmul_l1(int size_i, int size_j, int size_k, const float* a, const float* b, float* c)
{
    // Your launch goes here.
}

}  // namespace matmul_l1

namespace matmul_l1_reg {

__global__ void matmul_l1_reg(int size_i, int size_j, int size_k, const float* a, const float* b, float* c)
{
    // Your kernel goes here.
}

void launch_matmul_l1_reg(int size_i, int size_j, int size_k, const float* a, const float* b, float* c)
{
    // Your launch goes here.
}

}  // namespace matmul_l1_reg
