"""Random programs of loads, stores and barriers, held against a check of every pair of accesses."""

from itertools import combinations

import numpy as np
import pytest

THREADS, BLOCK, TURNS, CELLS = 128, 64, 6, 24
NOTHING, WARP_BARRIER, BLOCK_BARRIER = range(3)
SOURCE = """extern "C" __global__ void k(int* cells, int* stores, int* barriers, int* memory, int* out) {
    __shared__ int shared[24];
    int* target = IN_SHARED ? shared : memory;
    int t = blockIdx.x * 64 + threadIdx.x, sum = 0;
    if (threadIdx.x < 24) shared[threadIdx.x] = 0;
    __syncthreads();
    for (int turn = 0; turn < 6; turn++) {
        int cell = cells[turn * 128 + t];
        if (cell >= 0) {
            if (stores[turn * 128 + t]) target[cell] = 1 + turn * 128 + t;
            else sum += target[cell];
        }
        if (barriers[turn] == 1) __syncwarp();
        if (barriers[turn] == 2) __syncthreads();
    }
    out[t] = sum;
}"""


def has_race(cells, stores, barriers, in_shared):
    for (turn, a), (later, b) in combinations(np.argwhere(cells >= 0).tolist(), 2):
        same_block, between = a // BLOCK == b // BLOCK, barriers[turn:later].tolist()
        conflict = a != b and cells[turn, a] == cells[later, b] and (stores[turn, a] or stores[later, b])
        ordered = (same_block and BLOCK_BARRIER in between) or (a // 32 == b // 32 and WARP_BARRIER in between)
        if conflict and not ordered and (same_block or not in_shared):
            return True
    return False


@pytest.mark.parametrize("in_shared", [False, True])
def test_a_race_is_reported_exactly_when_there_is_one(run, in_shared):
    random, verdicts = np.random.default_rng(1), []
    for _ in range(100):
        cells = np.full((TURNS, THREADS), -1, np.int32)
        threads = random.choice([0, 1, 31, 32, 63, 64, 65][: random.integers(2, 8)], 10)
        cells[random.integers(TURNS, size=10), threads] = random.integers(random.integers(2, CELLS), size=10)
        stores, barriers = random.integers(2, size=cells.shape, dtype=np.int32), random.integers(3, size=TURNS)
        arguments = (cells, stores, barriers.astype(np.int32), np.zeros(CELLS, np.int32), range(THREADS))
        report = run(SOURCE.replace("IN_SHARED", str(int(in_shared))), *arguments, grid=2, block=BLOCK).report
        verdicts.append(has_race(cells, stores, barriers, in_shared))
        assert {hazard.kind for hazard in report.hazards} == ({"race"} if verdicts[-1] else set())
    assert 15 < sum(verdicts) < 85


def test_the_example_of_a_race_is_between_warps_where_there_is_one(run):
    source = """extern "C" __global__ void k(float* out) {
        __shared__ float one;
        one = threadIdx.x;
        out[threadIdx.x] = one;
    }"""
    for block, warps in ((32, 1), (64, 2)):
        race = run(source, range(block), block=block, debug=True).report.hazards[0]
        assert len({thread.index[0] // 32 for thread in (race.thread, race.other_thread)}) == warps


@pytest.mark.parametrize(
    "use",
    [
        "if (t == WHO) sum += floats[0];",
        "if (t == WHO) count += ints[0];",
        "if (t == WHO) sum = floats[0];",
        "sum += t != WHO ? 1.f : floats[0];",
        "if (t == WHO && turn > 1) count += 3 * ints[0];",
        "if (t == WHO && ints[0] > 0) count++;",
        "if (t != WHO || ints[0] > 0) count++;",
        "if (t == WHO) sum += floats[0], count += ints[0];",
        "if (t == WHO) count = max(count, ints[0]);",
        "if (t == WHO) count += ints[0]; if (t == 1) count += ints[1];",
        "if (t == WHO) sum += floats[0]; if (t == 1) count += ints[1];",
        "if (t == WHO && ints[0] > 0 && floats[0] > 0) count++;",
    ],
)
@pytest.mark.parametrize("who", [0, 33])
def test_a_load_under_an_if_races_only_for_the_threads_that_pass_it(run_body, use, who):
    body = f"""__shared__ float floats[64]; __shared__ __align__(16) int ints[64]; float sum = 0; int count = 0;
        for (int turn = 0; turn < n / 8; turn++) {{
            floats[t] = ints[t] = in[t] + turn;
            __syncthreads();
            {use.replace("WHO", str(who))}
        }}
        out[t] = sum + count;"""
    assert {hazard.kind for hazard in run_body(body).report.hazards} == ({"race"} if who else set())


def test_two_loads_that_both_came_too_early_do_not_excuse_each_other(run_body):
    body = """__shared__ int done[2];
        if (t < 2) done[t] = 0;
        __syncthreads();
        bool both = done[0] > 0 && done[1] > 0;
        if (t == 40) done[0] = done[1] = n;
        __syncthreads();
        out[t] = both;"""
    assert {hazard.kind for hazard in run_body(body).report.hazards} == {"race"}


def test_one_thread_of_each_block_races_in_a_large_grid(run):
    source = """extern "C" __global__ void k(float* out, int n) {
        __shared__ float s[257];
        int t = threadIdx.x;
        float sum = 0;
        if (t == 0) s[0] = 0;
        __syncthreads();
        for (int turn = 0; turn < n; turn++) {
            if (t == 33) sum += s[0];
            s[t + 1] = turn;
            __syncwarp();
        }
        if (t == 100) s[0] = 1;
        out[blockIdx.x * 256 + t] = sum;
    }"""
    assert {each.kind for each in run(source, range(32 * 256), 16, grid=32, block=256).report.hazards} == {"race"}
