template <class T> struct Shared {
    __device__ operator T*() { extern __shared__ int memory[]; return (T*)memory; }
};
template <class T> __global__ void k(T* p) { T* tile = Shared<T>(); tile[0] = *p; }
template <class T> __global__ void other(T* p) {
    extern __shared__ __align__(sizeof(T)) unsigned char bytes[];
    *p = *reinterpret_cast<T*>(bytes);
}
int main() {
    k<<<1, 1, 4>>>((int*)0);
    k<<<1, 1, 8>>>((double*)0);
    other<<<1, 1, 4>>>((float*)0);
}
