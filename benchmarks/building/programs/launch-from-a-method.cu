struct Buffer {
    float* data;
    explicit Buffer(int n) { cudaMalloc(&data, n * sizeof(float)); }
    ~Buffer() { cudaFree(data); }
    void clear();
    template <int N> void fill();
};
template <int N> __global__ void set(float* p) { *p = N; }
void Buffer::clear() { set<0><<<1, 1>>>(data); }
template <int N> void Buffer::fill() { set<N><<<1, 1>>>(this->data); }
int main() {
    Buffer b(4);
    b.clear();
    b.fill<3>();
}
