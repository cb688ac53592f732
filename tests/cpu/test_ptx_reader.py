"""What the PTX reader says of kernels that the real compiler built."""

import subprocess
import sys

import pytest

from benchmarks.ptx import compile_trusted
from grader.cuda.ptx import kernel_entries, parse_module

SOURCE = """
struct Pair { float* data; int width; };
__managed__ int counter;
extern __shared__ float dynamic[];
__shared__ float common[10];
__device__ float missing(float);
__device__ __noinline__ float helper(int i) { __shared__ float own[5]; own[i] = 1; common[i] = 2; return own[0]; }
extern "C" __global__ void __launch_bounds__(128) first(Pair pair, double alpha, short n) {
    __shared__ double tile[4];
    tile[n] = alpha;
    pair.data[0] = tile[0] + helper(n);
}
extern "C" __global__ void second(float* out) { *out = missing(dynamic[counter]) + common[counter]; }
extern "C" __global__ void third() {}
"""


@pytest.mark.parametrize("debug", [False, True])
def test_kernels_are_described(debug):
    ptx = compile_trusted(SOURCE, debug=debug)
    first, second, third = (kernel_entries(ptx)[name] for name in ("first", "second", "third"))
    assert [(each.size, each.is_array) for each in first.parameters] == [(16, True), (8, False), (2, False)]
    assert (first.max_threads, first.static_shared_bytes, first.uses_dynamic_shared) == (128, 32 + 20 + 40, False)
    assert (second.max_threads, second.static_shared_bytes, second.uses_dynamic_shared) == (None, 40, True)
    assert (third.parameters, third.static_shared_bytes, first.first_line) == ((), 0, 8)
    assert parse_module(ptx).managed_variables == ["counter"]
    assert parse_module(ptx).external_functions == ("_Z7missingf",)


def test_the_reader_does_not_import_numpy():
    script = "import sys, grader.cuda.ptx; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
