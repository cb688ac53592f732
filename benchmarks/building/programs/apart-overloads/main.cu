// nvcc ints.cu floats.cu
void matmul(int* p);
void matmul(float* p);
int main() {
    matmul((int*)0);
    matmul((float*)0);
}
