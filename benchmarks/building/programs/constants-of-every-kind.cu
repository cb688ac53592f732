const int TILE = 16;
static const unsigned THREADS = TILE * TILE;
constexpr float SCALE = 1.0f / TILE;
enum { PAD = 1 };
constexpr int ceilDiv(int a, int b) { return (a + b - 1) / b; }
constexpr int STEPS = ceilDiv(100, TILE);
const dim3 BLOCK(TILE, TILE);
__global__ void k(float* p) {
    __shared__ float tile[TILE][TILE + PAD];
    tile[0][0] = SCALE * THREADS * STEPS;
    *p = tile[threadIdx.y][threadIdx.x];
}
int main() { k<<<1, BLOCK>>>(0); }
