// index: lx ly gx gy k0 kk
// size: M.width M.height N.width N.height P.width P.height TS
// array: sA sB M.elements N.elements dM dN dP
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

constexpr unsigned TS = 16;

__global__ void __launch_bounds__(256) MatrixMulKernel(Matrix M, Matrix N, Matrix P)
{
    cg::thread_block cta = cg::this_thread_block();
    __shared__ float sA[TS][TS], sB[TS][TS];
    const unsigned lx = threadIdx.x, ly = threadIdx.y;
    const unsigned gx = TS * blockIdx.x + lx;
    const unsigned gy = TS * blockIdx.y + ly;
    float c = 0.f;
    for (unsigned k0 = 0; k0 < M.width; k0 += TS) {
        sA[ly][lx] = (gy < M.height && k0 + lx < M.width) ? M.elements[gy * M.width + k0 + lx] : 0.f;
        sB[ly][lx] = (k0 + ly < N.height && gx < N.width) ? N.elements[(k0 + ly) * N.width + gx] : 0.f;
        cta.sync();
        for (unsigned kk = 0; kk < TS; ++kk)
            c += sA[ly][kk] * sB[kk][lx];
        cta.sync();
    }
    if (gy >= P.height || gx >= P.width) return;
    P.elements[gy * P.width + gx] = c;
}
// Host code
    auto dM = AllocateDeviceMatrix(M);
    auto dN = AllocateDeviceMatrix(N);
    auto dP = AllocateDeviceMatrix(P);
    CopyToDeviceMatrix(dM, M);
    CopyToDeviceMatrix(dN, N);
    const dim3 threads(TS, TS);
    const dim3 blocks((N.width + TS - 1) / TS, (M.height + TS - 1) / TS);
    MatrixMulKernel<<<blocks, threads>>>(dM, dN, dP);
    CopyFromDeviceMatrix(P, dP);
    FreeDeviceMatrix(&dM);
    FreeDeviceMatrix(&dN);
    FreeDeviceMatrix(&dP);
