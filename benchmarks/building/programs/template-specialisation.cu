template <class T> __global__ void k(T* p) { *p = 1; }
template <> __global__ void k<double>(double* p) { *p = 2; }
template __global__ void k<int>(int*);
template <class T> struct Wide { using type = T; };
template <> struct Wide<float> { using type = double; };
template <class T> __global__ void sum(T* p) { typename Wide<T>::type s = *p; *p = s; }
int main() {
    k<<<1, 1>>>((double*)0);
    sum<<<1, 1>>>((float*)0);
}
