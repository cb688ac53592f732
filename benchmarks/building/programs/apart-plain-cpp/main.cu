// nvcc gold.cpp buffers.cpp
float gold();
float* allocate(int n);
int main() { return allocate(gold()) == 0; }
