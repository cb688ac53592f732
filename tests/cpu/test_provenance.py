"""A traced launch knows which loaded elements were multiplied, however they travelled."""

from pathlib import Path

import numpy as np
import pytest

SOURCE = Path(__file__).with_name("provenance.cu").read_text()
ROW, COL = 2, 5
M, N = np.random.default_rng(0).integers(1, 5, (2, 8, 8))


def encoded(matrix, type_name):
    if type_name == "bf16":
        return (matrix.astype(np.float32).view(np.uint32) >> 16).astype(np.uint16)
    return matrix.astype(type_name)


@pytest.mark.parametrize(
    ("entry", "inputs", "output"),
    [
        ("floats", "f4", "f4"),
        ("doubles", "f8", "f8"),
        ("ints", "i4", "i4"),
        ("bytes", "i1", "i4"),
        ("halves", "f2", "f4"),
        ("bfloats", "bf16", "f4"),
        ("half_pairs", "f2", "f4"),
        ("shuffled_doubles", "f8", "f8"),
        ("local_array_and_call", "f4", "f4"),
        ("through_global_memory", "f4", "f4"),
    ],
)
def test_every_element_is_traced_into_its_products(run, debug, entry, inputs, output):
    m, n, p = encoded(M, inputs), encoded(N, inputs), np.zeros((8, 8), output)
    result = run(SOURCE, m, n, p, entry=entry, block=(8, 8), debug=debug, trace_thread=ROW * 8 + COL)
    report, trace, size = result.report, result.report.trace, m.itemsize
    assert (report.fault, report.hazards) == (None, ()) and (result.arrays[2] == M @ N).all()
    assert trace.products == report.counts.multiplies + report.counts.integer_multiplies == 8**3
    assert report.counts.working_threads == 64

    store = trace.stores[-1]
    assert (store.address, store.offset) == (result.addresses[2], (ROW * 8 + COL) * p.itemsize)
    terms = [trace.multiplications[position] for position in store.terms]
    found = [sorted((f.address, f.offset // size, f.value, f.kind) for f in (term.left, term.right)) for term in terms]
    at_m, at_n, _ = result.addresses
    assert found == [
        [(at_m, ROW * 8 + k, M[ROW, k], "loaded"), (at_n, k * 8 + COL, N[k, COL], "loaded")] for k in range(8)
    ]


def test_narrow_elements_are_counted_one_by_one(run):
    m, n = encoded(M, "f2"), encoded(N, "f2")
    report = run(SOURCE, m, n, range(64), entry="half_pairs", block=(8, 8)).report
    assert [set(each.loads_by_element(2).tolist()) for each in report.touched] == [{8}, {8}, {0}]
    assert (report.counts.global_load_bytes, report.counts.global_loads, report.trace) == (2048, 512, None)


def test_bfloat16_additions_are_not_taken_for_multiplications(run):
    m, n = encoded(M, "bf16"), encoded(N, "bf16")
    report = run(SOURCE, m, n, range(64), entry="bfloat_arithmetic", block=(8, 8), trace=True).report
    assert (report.counts.flops, report.counts.multiplies, report.trace.products) == (1024, 512, 512)


def test_tiles_that_are_not_shared_feed_almost_no_products(run, debug):
    m, n = encoded(M, "f4"), encoded(N, "f4")
    trace = run(SOURCE, m, n, range(64), entry="tiles_not_shared", block=(8, 8), debug=debug, trace=True).report.trace
    assert trace.products == 8  # on the diagonal, a thread meets its own two elements


def test_factors_say_where_they_came_from(run_body):
    body = """
        __shared__ float tile[64], empty[64];
        tile[t] = in[t + 1];
        __syncthreads();
        float a = tile[63] * in[t], b = empty[t] * in[t];
        float scaled = (float)n * in[t];
        out[t] = a + b + scaled * in[0];
        if (n < 0) empty[t] = 1;"""
    trace = run_body(body, trace_thread=3).report.trace
    found = [
        {(f.kind, f.place and f.place.line, f.offset) for f in (each.left, each.right)}
        for each in trace.multiplications
    ]
    assert {("out-of-bounds", 3, 256), ("loaded", 5, 12)} in found
    assert {("unset", 5, None), ("loaded", 5, 12)} in found
    assert any(("constant", None, None) in factors for factors in found)
    assert trace.products == 64  # only the scaled element, times in[0]


def test_each_store_has_its_own_terms(run_body):
    trace = run_body(
        "float a = in[0] * in[1], b = in[2] * in[3]; out[1] = b; out[0] = a;", 1, trace_thread=0
    ).report.trace
    values = {store.offset: [trace.multiplications[at].left.value for at in store.terms] for store in trace.stores}
    assert values[0] in ([1], [2]) and values[4] in ([3], [4])


def test_chosen_blocks_run_alone_and_see_the_whole_grid(run_body):
    result = run_body("out[blockIdx.x] = gridDim.x;", 1, grid=40, blocks=(30, 2, 3, 99))
    assert {at: value for at, value in enumerate(result.arrays[1]) if value} == {2: 40, 3: 40, 30: 40}
    assert result.report.touched[0].writer[30] == 30


def test_a_quick_launch_stops_at_its_first_hazard(run_body):
    body = "float sum = 0; for (int k = 0; k < 40 * n; k++) sum += in[k]; out[t] = sum;"
    whole, quick = (run_body(body, quick=quick).report for quick in (False, True))
    assert [hazard.kind for hazard in quick.hazards] == ["out-of-bounds"] and quick.fault is None
    assert 0 < quick.steps < whole.steps / 10
    assert whole.hazards[0].stray_offsets == tuple(range(256, 256 + 4 * 1024, 4))


def test_every_thread_that_reads_an_unset_value_is_counted(run_body):
    body = "__shared__ volatile float tile[64]; float x = tile[t]; if (t == 9) out[0] = x + 1;"
    (hazard,) = run_body(body).report.hazards
    assert (hazard.thread.index, hazard.threads, hazard.offset) == ((9, 0, 0), 64, 36)


def test_every_thread_that_races_is_counted(run_body):
    (hazard,) = run_body("in[0] += 1;").report.hazards
    assert (hazard.kind, hazard.threads) == ("race", 64)
