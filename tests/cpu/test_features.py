from pathlib import Path

import numpy as np
import pytest

SOURCE = Path(__file__).with_name("features.cu").read_text()


def shuffled(t):
    warp_sum = sum(range(t // 32 * 32, t // 32 * 32 + 32))
    return warp_sum + (t - 2 if t % 8 >= 2 else t) + (t + 3 if t % 32 < 29 else t) + t // 16 * 16 + 1


EXPECTED = {
    "narrow_integers": lambda t: t - 63 + (65563 - t) % 65536,
    "wide_integers": lambda t: 3 * t - 1000000007 * t * t % 1000,
    "carry_chain": lambda t: 110 + (t >= 32) - (t < 5),
    "guarded_instruction": lambda t: t if t < 10 else -1,
    "doubles": lambda t: int(np.float64(t / 2).view(np.int64) >> 32) + t,
    "halves": lambda t: 3 * t + 7,
    "maths": lambda t: 101 + 11 * t + t % 8,
    "local_array": lambda t: (t % 8) ** 2 + (t // 8) ** 3,
    "dynamic_shared": lambda t: (t + 1) % 64,
    "module_variables": lambda t: (-3, 2, -10, 5)[t % 4],
    "generic_addresses": lambda t: (100, 1200, 300)[t % 3],
    "recursion": lambda t: (0, 1, 1, 2, 3, 5, 8)[t % 7],
    "struct_by_value": lambda t: 2 * t + 1 - (t if t % 3 == 0 else 0),
    "function_pointers": lambda t: (2 * t, -t)[t % 2] + 4 * (t >= 32),
    "branch_table": lambda t: (2 * (17 + t % 3), 2 * (7 + t % 3), 7 + t % 3, 1)[t % 4],
    "atomics": lambda t: 2016 + 50 + 7 + 4 + 32,
    "compare_and_swap_loop": lambda t: 2016,
    "lock": lambda t: 64,
    "spin_wait": lambda t: 42 * (t < 32),
    "shuffles": shuffled,
    "votes": lambda t: 21 + (2 if t < 32 else 1),
    "block_votes": lambda t: 209,
    "warp_barrier_in_both_arms": lambda t: 1 - t if t % 2 else 2 * t + 2,
}


def launch(run, entry, **options):
    result = run(SOURCE, np.zeros(64, np.int32), 1, entry=entry, block=64, shared=256, **options)
    assert (result.report.fault, result.report.hazards) == (None, ())
    return result


@pytest.mark.parametrize("entry", EXPECTED)
def test_feature(run, device_kind, debug, entry):
    assert launch(run, entry, on=device_kind, debug=debug).arrays[0].tolist() == list(map(EXPECTED[entry], range(64)))


def test_printf(run, device_kind, debug):
    output = launch(run, "printing", on=device_kind, debug=debug).report.output
    assert output == "-3| 1.50|ab  |z|1099511627776|4294967295|0xff|1.000000e+10|%\n"


def test_malloc_and_free(run_body, device_kind):
    body = "float* p = new float[4]; for (int i = 0; i < 4; i++) p[i] = t + i; out[t] = p[n / 32]; delete[] p;"
    result = run_body(body, on=device_kind)
    assert (result.report.fault, result.report.hazards) == (None, ())
    assert result.arrays[1].tolist() == list(range(2, 66))


def test_cooperative_groups(run, device_kind, debug):
    source = """#include <cooperative_groups.h>
        namespace cg = cooperative_groups;
        extern "C" __global__ void k(int* out) {
            __shared__ int cells[64];
            auto block = cg::this_thread_block();
            auto tile = cg::tiled_partition<16>(block);
            int t = block.thread_rank();
            cells[t] = t;
            tile.sync();
            int neighbour = cells[t ^ 1];
            block.sync();
            out[t] = tile.shfl(neighbour, 2) + cells[63 - t];
        }"""
    result = run(source, np.zeros(64, np.int32), block=64, on=device_kind, debug=debug)
    assert (result.report.fault, result.report.hazards) == (None, ())
    assert result.arrays[0].tolist() == [t // 16 * 16 + 3 + 63 - t for t in range(64)]
