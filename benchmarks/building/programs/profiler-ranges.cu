#include <nvtx3/nvToolsExt.h>
__global__ void k() {}
int main() {
    nvtxRangePush("multiply");
    k<<<1, 1>>>();
    nvtxRangePop();
}
