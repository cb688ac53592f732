"""A long launch runs compiled, on every core, and must end as it would in the interpreter."""

import os
import signal
import struct
import threading
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from benchmarks.ptx import compile_trusted
from grader.cuda.devices import open_device
from grader.cuda.devices.cpu import patient
from grader.cuda.devices.cpu.compiled import passes as passes_module
from grader.cuda.devices.cpu.compiled.library import built
from grader.cuda.devices.cpu.compiled.translation import GLOBAL_ZONES
from grader.cuda.devices.cpu.sample import sample_of
from grader.cuda.devices.interface import Launch, LaunchInterrupted
from grader.cuda.runtime.launch_cache import LaunchCache

SOURCE = Path(__file__).with_name("long_launches.cu").read_text()
BLOCKS, THREADS = 40, 64
UNSAMPLED = 7
RANDOM = np.random.default_rng(1)
NUMBERS = RANDOM.standard_normal(BLOCKS * THREADS).astype(np.float32)


def line_of(text):
    (number,) = (number for number, line in enumerate(SOURCE.splitlines(), 1) if text in line)
    return number


@pytest.fixture
def both(run, passes):
    """Runs a kernel interpreted and then compiled, checks that memory is the same, and returns the second run."""

    def launch(entry, *arguments, grid=BLOCKS, block=THREADS, **options):
        runs = [
            run(SOURCE, *arguments, entry=entry, grid=grid, block=block, patient=each, **options) for each in (0, 1)
        ]
        assert runs[1].report.is_sampled and passes
        assert runs[0].report.fault == runs[1].report.fault and runs[0].report.output == runs[1].report.output
        if not runs[0].report.fault:
            for at, ours, theirs in zip(runs[0].addresses, runs[1].arrays, runs[0].arrays, strict=True):
                assert ours.tobytes() == theirs.tobytes()
                assert np.array_equal(*(each.device.unset(at, ours.nbytes) for each in runs))
        return runs[1]

    return launch


def test_the_sample_has_the_corners_and_few_more():
    assert {0, 9, 60, 69, 139} <= set(sample_of((10, 7, 2))) and len(sample_of((500, 500, 9))) < 10
    assert sample_of((1, 1, 1)) == (0,) and UNSAMPLED not in sample_of((BLOCKS, 1, 1))


@pytest.mark.parametrize(
    ("entry", "dtype", "grid", "block"),
    [
        ("naive_double", "f8", (5, 5), (8, 8)),
        ("summed_in_memory", "i4", (3, 8), (13, 5)),
        ("summed_by_columns", "f4", (3, 9), (16, 4)),
        ("pairs_in_memory", "f4", (3, 9), (8, 4)),
        ("dynamic_tiles", "f4", (3, 3), (16, 16)),
        ("half_tiles", "f2", (5, 5), (8, 8)),
        ("patches", "f4", (3, 3), (4, 4)),
        ("warp_a_cell", "f4", (36, 18), (32, 2)),
    ],
)
def test_a_product_is_compiled_and_has_the_interpreters_bits(both, passes, entry, dtype, grid, block):
    a, b = (4 * RANDOM.standard_normal((2, 36, 36))).astype(dtype)
    done = both(entry, a, b, np.zeros_like(a), 36, grid=grid, block=block, shared=2048)
    assert np.allclose(done.arrays[2], a.astype(float) @ b, atol=2 if dtype == "f2" else 1e-3)
    assert (done.report.hazards, passes[-1].failed, passes[-1].in_order) == ((), (), False)


@pytest.mark.parametrize(
    ("where", "text"), [(0, "in[n + t]"), (1, "out[-1 - t]"), (2, "tile[t + n"), (3, "own[t + n"), (4, "table[t + n")]
)
def test_a_stray_access_outside_the_sample_is_explained_and_its_block_counts_once(both, passes, where, text):
    (hazard,) = both("strays", NUMBERS, NUMBERS, len(NUMBERS), UNSAMPLED, where).report.hazards
    assert (hazard.kind, hazard.place.line, hazard.thread.block) == ("out-of-bounds", line_of(text), (UNSAMPLED, 0, 0))
    assert (passes[-1].failed, passes[-1].in_order) == ((UNSAMPLED,), False)


@pytest.mark.parametrize(("where", "fault"), [(5, "misaligned"), (6, "illegal-address"), (7, "assert"), (8, None)])
def test_a_fault_or_a_printf_outside_the_sample_is_left_to_the_interpreter(both, where, fault):
    report = both("strays", NUMBERS, NUMBERS, len(NUMBERS), UNSAMPLED, where).report
    assert (report.fault and report.fault.kind, report.output) == (fault, "" if fault else "block 7\n")


def test_a_line_that_strays_in_many_blocks_is_explained_by_a_few(both, passes):
    (hazard,) = both("strays_often", NUMBERS, NUMBERS, len(NUMBERS)).report.hazards
    assert (hazard.kind, hazard.all_counted) == ("out-of-bounds", False)
    assert [(each.end == BLOCKS, len(each.failed)) for each in passes] == [(False, 16), (True, 0)]


@pytest.mark.parametrize("where", range(3))
def test_one_stray_lane_among_scattered_ones_is_found(both, passes, where):
    (hazard,) = both("strays_apart", NUMBERS, NUMBERS, len(NUMBERS), UNSAMPLED, where).report.hazards
    assert (hazard.kind, hazard.thread.index, passes[-1].failed) == ("out-of-bounds", (13, 0, 0), (UNSAMPLED,))


def test_votes_are_compiled(both, passes):
    both("votes", NUMBERS, range(len(NUMBERS)))
    assert passes[-1].failed == ()


def test_a_kernel_that_does_not_translate_is_interpreted(both, passes):
    both("matches", NUMBERS, range(len(NUMBERS)))
    assert len(passes) == 1 and passes[0].end < BLOCKS


def test_a_launch_is_interpreted_where_nothing_can_be_built(run, passes, monkeypatch):
    monkeypatch.setattr(patient, "built", lambda _: None)
    done = run(SOURCE, NUMBERS, range(len(NUMBERS)), entry="gaps", grid=BLOCKS, block=THREADS, patient=True)
    assert not passes and np.array_equal(done.arrays[1][::3], NUMBERS[::3])


def test_progress_is_reported_while_the_kernel_is_built(passes, monkeypatch):
    told = threading.Event()
    monkeypatch.setattr(patient, "built", lambda source: told.wait(60) and built(source))
    with open_device("cpu", compile_trusted(SOURCE), patient=True, on_progress=lambda *_: told.set()) as device:
        arguments = tuple(struct.pack("<Q", device.allocate(NUMBERS.nbytes)) for _ in range(2))
        device.launch(Launch("gaps", (BLOCKS, 1, 1), (THREADS, 1, 1), 0, arguments))
    assert passes[-1].end == BLOCKS


def test_races_and_unset_values_are_found_in_the_sample(run, passes):
    done = run(SOURCE, NUMBERS, range(len(NUMBERS)), entry="careless", grid=BLOCKS, block=THREADS, patient=True)
    assert {hazard.kind for hazard in done.report.hazards} == {"race", "uninitialized-read"}


def test_a_kernel_that_has_shown_a_hazard_gets_shorter_samples(passes, monkeypatch):
    monkeypatch.setattr(patient, "SAMPLE_STEPS", 20_000)
    with open_device("cpu", compile_trusted(SOURCE), patient=True) as device:

        def report_on(is_input_set):
            source, target = (device.allocate(NUMBERS.nbytes) for _ in range(2))
            if is_input_set:
                device.write(source, NUMBERS.tobytes())
            arguments = (struct.pack("<Q", source), struct.pack("<Q", target))
            return device.launch(Launch("matches_for_long", (BLOCKS, 1, 1), (THREADS, 1, 1), 0, arguments))

        safe, unsafe, later = report_on(True), report_on(False), report_on(True)
    assert unsafe.hazards and not safe.hazards and later.fault is None
    assert 0 < later.steps < safe.steps


def test_cells_that_no_block_wrote_stay_known(both):
    done = both("gaps", NUMBERS, range(len(NUMBERS)))
    written = ~done.device.unset(done.addresses[1], NUMBERS.nbytes)[::4]
    inputs, outputs = done.report.touched
    assert np.array_equal(written, np.arange(len(NUMBERS)) % 3 == 0) and np.array_equal(written, outputs.writer >= 0)
    assert (inputs.was_read, outputs.was_read) == (True, False)


@pytest.mark.parametrize("how", range(4), ids=["atomics", "stores", "loads", "mixed"])
def test_blocks_that_share_cells_give_one_result_on_any_number_of_cores(run, passes, monkeypatch, how):
    results = set()
    for cores in (1, 2, 7):
        monkeypatch.setattr(passes_module, "core_count", lambda cores=cores: cores)
        done = run(SOURCE, NUMBERS, NUMBERS, how, entry="share", grid=BLOCKS, block=THREADS, patient=True)
        results.add(done.arrays[1].tobytes())
    assert len(results) == 1
    assert how or np.isclose(done.arrays[1][0], NUMBERS[0] + NUMBERS.sum(), atol=1e-3)


def test_sums_that_are_split_among_blocks_stay_on_every_core(run, passes, monkeypatch):
    a, b = RANDOM.standard_normal((2, 32, 32)).astype(np.float32)
    results = set()
    for cores in (1, 5):
        monkeypatch.setattr(passes_module, "core_count", lambda cores=cores: cores)
        done = run(SOURCE, a, b, 0 * a, 32, entry="split_sums", grid=(1, 2, 16), block=(32, 16), patient=True)
        results.add(done.arrays[2].tobytes())
    assert len(results) == 1 and not passes[-1].in_order and np.allclose(done.arrays[2], a @ b, atol=1e-4)


def test_an_endless_loop_outside_the_sample_ends(run, passes):
    done = run(SOURCE, NUMBERS, NUMBERS, UNSAMPLED, entry="endless", grid=BLOCKS, block=1, steps=5000, patient=True)
    assert (done.report.fault.kind, done.report.fault.thread.block) == ("never-finishes", (UNSAMPLED, 0, 0))


def test_blocks_that_each_fit_the_budget_do_not_pass_for_endless_together(run, passes):
    numbers = np.resize(NUMBERS, BLOCKS * 256)
    launch = partial(run, SOURCE, numbers, range(len(numbers)), entry="matches_for_long", block=256)
    steps = 2 * launch(grid=1).report.steps
    assert launch(grid=BLOCKS, steps=steps).report.fault.kind == "never-finishes"
    done = launch(grid=BLOCKS, steps=steps, patient=True)
    assert done.report.fault is None and np.array_equal(done.arrays[1], launch(grid=BLOCKS).arrays[1])


@pytest.mark.parametrize(("entry", "runs"), [("gaps", 2), ("pointers", 3)])
def test_a_launch_is_known_on_new_allocations_unless_it_keeps_their_addresses(passes, entry, runs):
    ptx, started, outputs = compile_trusted(SOURCE), [], []
    with open_device("cpu", ptx, patient=True) as cpu:
        device = LaunchCache(cpu, ptx, started.append)
        for numbers in (NUMBERS, NUMBERS, -NUMBERS):
            addresses = [device.allocate(NUMBERS.nbytes) for _ in range(2)]
            device.write(addresses[0], numbers.tobytes())
            arguments = tuple(struct.pack("<Q", each) for each in addresses)
            report = device.launch(Launch(entry, (BLOCKS, 1, 1), (THREADS, 1, 1), 0, arguments))
            assert report.touched[-1].address == addresses[1]
            outputs.append((device.read(addresses[1], NUMBERS.nbytes), device.unset(addresses[1], 99).tobytes()))
    assert (len(started), len(set(outputs))) == (runs, runs)


def test_a_repeated_launch_stores_again_to_an_allocation_beyond_the_compiled_tables(passes):
    ptx = compile_trusted(SOURCE)
    with open_device("cpu", ptx, patient=True) as cpu:
        device = LaunchCache(cpu, ptx, lambda _: None)
        for _ in range(GLOBAL_ZONES):
            device.allocate(4)
        source, target = (device.allocate(NUMBERS.nbytes) for _ in range(2))
        device.write(source, NUMBERS.tobytes())
        arguments = (struct.pack("<Q", source), struct.pack("<Q", target))
        for _ in range(2):
            device.write(target, bytes(NUMBERS.nbytes))
            assert device.launch(Launch("gaps", (BLOCKS, 1, 1), (THREADS, 1, 1), 0, arguments)).is_sampled
            assert device.read(target, 4) == NUMBERS[0].tobytes()


def test_the_samples_hazards_are_told_before_the_rest_runs(passes):
    told = []

    def on_sample(_, report):
        told.append(([hazard.kind for hazard in report.hazards], len(passes)))

    with open_device("cpu", compile_trusted(SOURCE), patient=True, on_sample=on_sample) as device:
        device.launch(Launch("for_hours", (99, 1, 1), (THREADS, 1, 1), 0, (struct.pack("<Q", device.allocate(4)),)))
    assert told == [(["out-of-bounds"], 0)]


def test_ctrl_c_stops_compiled_code_and_keeps_what_the_sample_found(passes):
    def interrupt(blocks_done, _):
        if blocks_done:
            os.kill(os.getpid(), signal.SIGINT)

    with open_device("cpu", compile_trusted(SOURCE), patient=True, on_progress=interrupt) as device:
        launch = Launch("for_hours", (2**28, 1, 1), (THREADS, 1, 1), 0, (struct.pack("<Q", device.allocate(4)),))
        with pytest.raises(LaunchInterrupted) as interrupted:
            device.launch(launch)
    assert [hazard.kind for hazard in interrupted.value.report.hazards] == ["out-of-bounds"]
