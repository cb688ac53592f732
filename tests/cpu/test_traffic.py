import numpy as np
import pytest

GATHER = """extern "C" __global__ void k(int* index, float* cells, float* out) {
    __shared__ float shared[256];
    int t = threadIdx.x, i = index[t];
    for (int cell = t; cell < 256; cell += blockDim.x) shared[cell] = cell;
    __syncthreads();
    if (i < 0) return;
    float a = cells[i];
    out[t] = a + shared[i];
}"""


@pytest.mark.parametrize("seed", range(8))
def test_counts_agree_with_counting_each_warp_by_hand(run, seed):
    random = np.random.default_rng(seed)
    index = random.integers(-8 * (seed % 2), 2 << seed, random.integers(33, 200)).astype(np.int32)
    counts = run(GATHER, index, np.ones(256, np.float32), range(256), block=len(index)).report.counts
    warps = [index[first : first + 32] for first in range(0, len(index), 32)]
    asked = [set(warp[warp >= 0].tolist()) for warp in warps if (warp >= 0).any()]
    reads = {line.place.line: line for line in counts.traffic if line.access == "read"}

    assert (reads[7].space, reads[7].requests) == ("global", len(asked))
    assert reads[7].transactions == sum(len({cell // 8 for cell in cells}) for cells in asked)
    assert reads[7].ideal == sum(-(-len(cells) // 8) for cells in asked)
    assert (reads[8].space, reads[8].ideal) == ("shared", len(asked))
    assert reads[8].transactions == sum(np.bincount([cell % 32 for cell in cells]).max() for cells in asked)
    (branch,) = (branch for branch in counts.branches if branch.place.line == 6)
    assert (branch.executed, branch.diverged) == (len(warps), sum(warp.min() < 0 <= warp.max() for warp in warps))
