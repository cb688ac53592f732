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


LANE = np.arange(32)


# Wavefronts and ideal wavefronts of a store and of a load, as Nsight Compute gave them on an H100.
@pytest.mark.parametrize(
    ("element", "index", "store", "load"),
    [
        ("double", LANE, (2, 2), (2, 2)),
        ("double", LANE // 2, (2, 2), (1, 1)),
        ("double", LANE % 4, (2, 2), (2, 2)),
        ("double", LANE // 4 * 8, (4, 2), (4, 2)),
        ("double", np.where(LANE % 2, LANE, -1), (2, 1), (2, 1)),
        ("float4", LANE * 0, (4, 4), (2, 2)),
        ("float4", LANE % 2, (4, 4), (2, 2)),
        ("float4", LANE % 8, (4, 4), (4, 4)),
        ("float4", LANE % 8 * 8, (32, 4), (32, 4)),
        ("float4", np.where(LANE < 8, LANE, -1), (1, 1), (1, 1)),
    ],
)
def test_wide_shared_accesses_cost_what_the_hardware_measured(run, element, index, store, load):
    source = f"""extern "C" __global__ void k(int* index, {element}* out, int zero) {{
        __shared__ {element} s[256];
        int i = index[threadIdx.x];
        if (i < 0) return;
        s[i] = out[threadIdx.x]; __syncthreads(); out[threadIdx.x] = s[i + zero];
    }}"""
    traffic = run(source, index.astype(np.int32), np.ones(128, np.float32), 0, block=32).report.counts.traffic
    shared = {line.access: (line.transactions, line.ideal) for line in traffic if line.space == "shared"}
    assert shared == {"write": store, "read": load}
