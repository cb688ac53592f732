"""The counts against the CPU device's, and the estimates against times that an H100 gave."""

import json
import struct
import textwrap
from pathlib import Path

import pytest

from benchmarks.estimates.__main__ import HELD_OUT, estimate
from benchmarks.estimates.kernels import read_kernels
from grader.cuda.compiler import Project
from grader.cuda.devices import open_device
from grader.cuda.devices.cpu.profiling import profiler
from grader.cuda.devices.interface import Launch
from grader.performance.estimator import Estimator
from grader.performance.gpu import gpu_model
from grader.performance.records import OutsideModel


@pytest.fixture(scope="module")
def built():
    with Project({"kernels.cu": Path(__file__).with_name("kernels.cu").read_text()}, ["kernels.cu"]) as project:
        yield project, project.device()


def launch_of(entry, n, grid=(1, 1, 1), block=(64, 1, 1), pointers=(1 << 40, 2 << 40)):
    return Launch(entry, grid, block, 0, (*(struct.pack("<Q", each) for each in pointers), struct.pack("<i", n)))


@pytest.mark.parametrize("n", [1, 64, 333, 1000])
def test_a_profile_counts_what_a_real_run_does(built, n):
    ptx = built[1].ptx
    with open_device("cpu", ptx) as device:
        launch = launch_of("ragged", n, pointers=[device.allocate(16_000) for _ in range(2)])
        real = device.launch(launch).counts
    profile = profiler.profile_block(ptx, launch)
    assert (profile.multiplies, profile.loaded_bytes) == (real.multiplies, real.global_load_bytes)
    assert sum(each.requests for each in profile.accesses) == sum(each.requests for each in real.traffic)
    wavefronts = sum(each.wavefronts for each in profile.accesses if each.space == "shared")
    assert wavefronts == sum(each.transactions for each in real.traffic if each.space == "shared")


def test_a_counter_that_starts_as_a_copy_of_an_integer_sum_does_not_depend_on_data():
    ptx = """.version 8.0
    .target sm_75
    .address_size 64
    .visible .entry sums(.param .u64 in) {
        .reg .b32 %r<4>; .reg .b64 %rd<2>; .reg .pred %p<2>;
        ld.param.u64 %rd1, [in]; mov.u32 %r1, 0; mov.u32 %r2, %r1;
    LOOP:
        ld.global.u32 %r3, [%rd1]; mad.lo.s32 %r1, %r3, %r3, %r1;
        add.s32 %r2, %r2, 1; setp.lt.s32 %p1, %r2, 10; @%p1 bra LOOP;
        st.global.u32 [%rd1], %r1; ret;
    }"""
    launch = Launch("sums", (1, 1, 1), (32, 1, 1), 0, (struct.pack("<Q", 1 << 40),))
    assert profiler.profile_block(textwrap.dedent("    " + ptx), launch).multiplies == 320


def test_a_kernel_in_an_anonymous_namespace_has_an_estimate_whichever_process_assembles_it(built):
    source = "namespace { __global__ void copy(const float* in, float* out, int n) { out[threadIdx.x] = in[n]; } }"
    with Project({"copy.cu": source}, ["copy.cu"]) as project:
        code = project.device()
    assert Estimator(built[0], code, gpu_model()).launch(launch_of(code.kernels[0].entry, 1)).milliseconds > 0


def test_blocks_that_leave_at_once_do_no_work(built):
    exact, too_large = (launch_of("guarded", 512, (side, side, 1), (16, 16, 1)) for side in (32, 512))
    assert profiler.profile_block(built[1].ptx, too_large).working_blocks == 32 * 32
    estimator = Estimator(*built, gpu_model())
    assert (estimator.launch(exact).limited_by, estimator.launch(too_large).limited_by) == (
        "global-memory",
        "launching",
    )


@pytest.mark.parametrize(
    ("entry", "reason", "line"),
    [("skips_zeros", "data-dependent", 25), ("prints", "call", 28), ("endless", "too-long", None)],
)
def test_a_kernel_outside_the_model_gets_a_reason_and_no_time(built, monkeypatch, entry, reason, line):
    monkeypatch.setattr(profiler, "_MOST_STEPS", 5000)
    with pytest.raises(OutsideModel) as outside:
        Estimator(*built, gpu_model()).launch(launch_of(entry, 4096))
    assert (outside.value.reason, outside.value.place and outside.value.place.line) == (reason, line)


def test_spills_come_from_the_assembler_and_make_an_estimate_rough(built):
    time = Estimator(*built, gpu_model()).launch(launch_of("spills", 1024, (264, 1, 1), (1024, 1, 1)))
    assert (time.registers, time.spilled_bytes > 0, time.doubts) == (32, True, ("local-memory",))


def test_a_gpu_with_half_the_sms_takes_about_twice_as_long(built):
    launch = launch_of("guarded", 1024, (64, 64, 1), (16, 16, 1))
    whole, half = (Estimator(*built, gpu_model({"sms": sms})).launch(launch).milliseconds for sms in (132, 66))
    assert half / whole == pytest.approx(2, rel=0.1)


@pytest.mark.parametrize(
    ("name", "limit"),
    [
        ("textbook-16-swapped", "shared-memory"),
        ("textbook-long-inner", "too-few-threads"),
        ("transposed-first", "global-memory"),
        ("quads-8x8", "instructions"),
        ("tensor-halves-padded", "shared-memory"),
    ],
)
def test_estimates_are_near_the_recorded_times(name, limit):
    time = estimate(HELD_OUT, read_kernels(HELD_OUT)[name])
    measured = json.loads((HELD_OUT / "measured.json").read_text())["milliseconds"][name]
    assert (time.limited_by, 1 / 1.4 < time.milliseconds / measured < 1.4) == (limit, True)
