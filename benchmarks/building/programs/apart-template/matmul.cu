template <class T> __global__ void k(T* p) { *p = 1; }
template <class T> void matmul(T* p) { k<<<1, 1>>>(p); }
template void matmul<int>(int*);
template void matmul<float>(float*);
