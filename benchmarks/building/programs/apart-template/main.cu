// nvcc matmul.cu
template <class T> void matmul(T* p);
int main() {
    matmul((int*)0);
    matmul((float*)0);
}
