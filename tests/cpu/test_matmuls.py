from pathlib import Path

import numpy as np
import pytest

SOURCE = Path(__file__).with_name("matmuls.cu").read_text()


@pytest.fixture
def multiply(run):
    def multiply(entry, width, block, **options):
        m, n = np.random.default_rng(width).uniform(-1, 1, (2, width, width)).astype(np.float32)
        options.setdefault("grid", (-(-width // 16),) * 2)
        result = run(SOURCE, m, n, range(width * width), width, entry=entry, block=block, **options)
        assert (result.report.fault, result.report.hazards) == (None, ())
        np.testing.assert_allclose(result.arrays[2].reshape(width, width), m.astype(float) @ n, atol=1e-4)
        return result

    return multiply


@pytest.mark.parametrize(
    ("entry", "width", "block"),
    [
        ("plain", 37, (16, 16)),
        ("tiled", 37, (16, 16)),
        ("double_buffered", 37, (16, 16)),
        ("register_tiled", 21, (4, 4)),
        ("vectorised", 48, (4, 16)),
    ],
)
def test_product_is_right_and_safe(multiply, device_kind, debug, entry, width, block):
    multiply(entry, width, block, on=device_kind, debug=debug)


@pytest.mark.parametrize(("entry", "loads"), [("plain", 128), ("tiled", 8)])
def test_a_launch_of_several_batches_is_counted_whole(multiply, entry, loads):
    report = multiply(entry, 128, (16, 16)).report
    assert (report.counts.global_loads, report.counts.flops) == (2 * loads * 128**2, 2 * 128**3)
    assert [set(each.loads.tolist()) for each in report.touched] == [{loads}, {loads}, {0}]
    assert sorted(report.touched[2].writer.tolist()) == list(range(128**2))


def test_textbook_counts(multiply, debug):
    result = multiply("plain", 16, (16, 16), debug=debug)
    counts, (m, _, p) = result.report.counts, sorted(result.report.touched, key=lambda each: each.address)
    assert (counts.busiest_global_loads, counts.busiest_flops, counts.busiest_multiplies) == (32, 32, 16)
    assert (counts.global_loads, counts.working_threads, counts.shared_bytes) == (8192, 256, 0)
    assert [m.address, p.address] == result.addresses[::2]
    assert (m.before == m.after).all() and (m.loads == 16).all() and (m.writer == -1).all()
    assert not p.before.any() and p.after.tobytes() == result.arrays[2].tobytes()
    assert p.writer.tolist() == list(range(256))


def test_vector_loads_count_their_elements(multiply):
    counts = multiply("vectorised", 32, (4, 16)).report.counts
    assert (counts.global_loads, counts.shared_bytes) == (2 * 2 * 32**2, 2048)


def test_threads_that_all_do_the_whole_product_do_not_race(multiply):
    assert multiply("serial", 16, (32, 32), grid=1).report.counts.busiest_flops == 2 * 16**3


def test_a_slow_kernel_may_outlast_the_budget_while_it_fills_its_output(multiply):
    multiply("serial", 12, 1, grid=1, steps=15_000)
