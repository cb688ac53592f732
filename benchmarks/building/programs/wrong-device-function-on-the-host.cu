__device__ int at(int row) { return row * 4; }
int main() { return at(1); }
