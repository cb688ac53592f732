"""What host code may do, what it does too early, and every way that it can end."""

import random
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

from grader.cuda.devices.cpu import CpuDevice
from grader.cuda.runtime.context import HANDLERS
from grader.cuda.runtime.hardware import launch_refusal
from grader.cuda.runtime.host.channel import MAGIC, REQUEST, WORDS
from grader.cuda.runtime.limits import RunLimits
from grader.cuda.runtime.state import recorder
from grader.sandbox import Limits

RIGHT = {
    "symbols": "15 15",
    "managed_variable": "20",
    "pitched": "8 0 8",
    "pointer_in_managed_memory": "6",
    "mapped": "6",
    "registered": "10",
    "chained_without_waiting": "4",
    "reads_an_input_meanwhile": "1",
    "uses_the_rest_of_the_page_meanwhile": "2 7",
    "waits_for_the_event": "2",
    "polls": "2",
    "host_function": "2",
    "streams_joined_by_an_event": "6",
    "each_stream_uploads_the_same": "6",
    "atomics_in_two_streams": "9",
    "blocking_stream": "2",
    "by_address": "8",
    "templates": "3 4",
    "halves": " ".join(f"{np.float16(value):g}" for value in (0.1, -3e-6, np.inf)),
    "thread": "9",
    "timing": "0.02",
    "properties": "1024 32 49152 64 6 1024",
    "printing": "host 1\nkernel 1\nhost 2\nkernel 2",
}
# What the host then sees: never the result.
EARLY = {
    "reads_managed": "1",
    "overwrites_an_input": "9",
    "reads_pinned": "3",
    "reuses_pinned": "0",
    "waits_for_another_stream": "1",
    "asks_only_once": "1",
    "kernel_overtakes_upload": "",
    "download_overtakes_kernel": "",
}


@pytest.fixture(scope="module")
def program(build):
    return build(Path(__file__).with_name("behaviours.cu").read_text())


@pytest.fixture
def impatient(monkeypatch):
    budget = RunLimits(Limits(cpu_seconds=0.3, idle_seconds=0.3), launches=50, requests=500)
    monkeypatch.setattr(RunLimits, "of", lambda job: budget)


@pytest.mark.parametrize("name", RIGHT)
def test_right_programs_get_their_results_and_no_complaint(program, name, device_kind):
    if device_kind == "gpu":
        from grader.cuda.devices.gpu import open_gpu

        with open_gpu(program.code.ptx) as device:
            run = program.main(name, device=device)
    else:
        run = program.main(name)
    assert (run.ending.kind, run.output.strip()) == ("returned", RIGHT[name])
    assert not run.early_accesses
    assert not [call for call in run.calls if call.error]


class LikeHardware(CpuDevice):
    """Its allocations do not start on a page, and it does not say what a launch touched."""

    def allocate(self, size):
        return super().allocate(size + 512) + 512

    def free(self, address):
        super().free(address - 512)

    def launch(self, launch):
        return replace(super().launch(launch), touched=())


def test_results_reach_the_host_from_a_device_that_tells_less(program):
    for name, output in (RIGHT | {"reads_managed": EARLY["reads_managed"]}).items():
        run = program.main(name, device=LikeHardware(program.code.ptx))
        assert (run.output.strip(), bool(run.early_accesses)) == (output, name in EARLY), name


@pytest.mark.parametrize("name", EARLY)
def test_using_unfinished_work_is_recorded_with_its_line(program, name):
    run = program.main(name)
    (early,) = run.early_accesses
    assert f"CASE({name})" in program.line(early.place)
    assert early.by_stream == ("overtakes" in name)
    assert (run.ending.kind, run.output.strip()) == ("returned", EARLY[name])


@pytest.mark.parametrize(
    ("name", "kind", "status"),
    [
        ("exits", "exited", 3),
        ("checked", "exited", 1),
        ("touches_device_memory", "crashed", 139),
        ("memcpy_from_device", "crashed", 139),
        ("uses_freed_managed", "crashed", 139),
        ("allocates_to_nowhere", "crashed", 139),
        ("aborts", "crashed", 134),
    ],
)
def test_an_abrupt_ending_has_its_line(program, name, kind, status):
    ending = program.main(name).ending
    assert (ending.kind, ending.status) == (kind, status)
    assert f"CASE({name})" in program.line(ending.place)


def test_a_crash_gives_the_address_that_was_touched(program):
    run = program.main("touches_device_memory")
    assert run.ending.address == run.allocations[0].address + 8
    run = program.main("memcpy_from_device")
    assert 0 <= run.ending.address - run.allocations[0].address < 1024


def test_a_stack_overflow_has_its_line(program):
    ending = program.main("overflows_the_stack").ending
    assert (ending.kind, ending.detail) == ("crashed", "SIGSEGV")
    assert program.line(ending.place).startswith("int descend")


@pytest.mark.parametrize(
    ("name", "kind", "cause"),
    [
        ("exits_at_once", "exited", ""),
        ("loops", "timed-out", "cpu-time"),
        ("sleeps", "timed-out", "idle-time"),
        ("naps_between_calls", "timed-out", "idle-time"),
        ("closes_everything", "timed-out", "idle-time"),
        ("prints_forever", "flooded", "output"),
        ("calls_forever", "flooded", "calls"),
        ("launches_forever", "flooded", "launches"),
        ("forks", "returned", ""),
        ("scribbles", "broke-protocol", ""),
    ],
)
def test_a_program_that_will_not_behave_is_ended(program, impatient, name, kind, cause):
    run = program.main(name)
    assert run.ending.kind == kind
    assert run.ending.cause == cause
    assert len(run.output) <= 1 << 20


def test_huge_allocations_fail_as_calls(program):
    assert program.main("allocates_hugely").output.split() == ["1", "2", "2"]


def test_time_in_the_device_is_not_the_programs_idleness(program, impatient):
    class Slow(CpuDevice):
        def launch(self, launch):
            time.sleep(0.4)
            return super().launch(launch)

    assert program.main("templates", device=Slow(program.code.ptx)).ending.kind == "returned"


def test_a_kernel_that_never_ends_ends_the_run_and_keeps_its_report(program):
    run = program.main("kernel_never_ends", device=CpuDevice(program.code.ptx, 1000))
    assert run.ending.kind == "timed-out"
    assert (run.calls[-1].name, run.calls[-1].report.fault.kind) == ("spin", "never-finishes")


def test_calls_after_a_kernels_fault_inherit_it_unless_they_are_wrong_themselves(program):
    run = program.main("kernel_asserts")
    assert [(call.error, call.inherited) for call in run.calls[-4:]] == [
        ("", False),
        ("cudaErrorAssert", True),
        ("cudaErrorInvalidValue", False),
        ("cudaErrorAssert", True),
    ]
    assert run.allocations[0].freed


def test_a_refused_launch_says_why_and_can_be_let_through(program):
    call = program.main("too_many_threads").calls[-1]
    assert (call.cause, call.report) == ("too-many-threads", None)
    assert call.refusal == launch_refusal(call.launch)
    assert (call.refusal.sides, call.refusal.asked, call.refusal.limit) == ((1, 64, 32), 2048, 1024)
    assert launch_refusal(replace(call.launch, block=(32, 32, 1))) is None

    class Accepting(CpuDevice):
        def launch(self, launch):
            return super().launch(replace(launch, block=(1, 1, 1)))

    call = program.main("too_many_threads", device=Accepting(program.code.ptx), check_launches=False).calls[-1]
    assert call.report and not call.error


def test_a_long_trace_is_folded_and_keeps_its_sums(program, monkeypatch):
    monkeypatch.setattr(recorder, "_KEPT_WHOLE", 40_000)
    touched = [each for call in program.main("launch_a_cell").calls if call.report for each in call.report.touched]
    assert len(touched) < 20
    assert sum(each.loads.sum() for each in touched) == 255
    assert np.any([each.writer >= 0 for each in touched], axis=0).sum() == 255
    assert touched[-1].after.view(np.float32).tolist() == list(range(256))


def test_variables_that_were_never_set_hold_nothing_of_ours(program):
    assert program.main("reads_unset_variables").output.strip() == "0"


@pytest.mark.parametrize("seed", range(40))
def test_forged_requests_never_raise(program, impatient, seed):
    """Well-formed requests with wild contents get past the framing, to every handler."""
    chance = random.Random(seed)
    known = [area.address for area in program.main("exits").allocations] if seed % 2 else []
    words = [0, 0, 1, 2, 3, 4, 64, 1024, 0x5010, 0x5030, 1 << 31, 1 << 40, 1 << 63, (1 << 64) - 1, *known * 2]
    names = [*HANDLERS, "wbSolution", "wbImport", "wbTime", "lend", "returned", "exit"]
    data = bytearray()
    for _ in range(60):
        payload = chance.randbytes(chance.choice([0, 0, 0, 9]))
        fields = (*chance.choices(words, k=1 + WORDS), *chance.choices(range(40_000), k=12))
        data += REQUEST.pack(MAGIC, len(payload), chance.choice(names).encode(), *fields) + payload
    for _ in range(seed % 3):
        data[chance.randrange(len(data))] = chance.randrange(256)
    (program.folder / "forged").write_bytes(data)
    ending = program.main("replays", "forged").ending
    assert ending.kind in ("broke-protocol", "returned", "exited", "crashed", "unsupported")
    assert 0 <= ending.status < 256


def test_addresses_are_the_same_on_every_run(build):
    if subprocess.run("setarch -R true", shell=True).returncode:
        pytest.skip("this container does not let addresses be fixed")
    program = build('#include <stdio.h>\nint main() { int here; printf("%p %p", &here, new int); }')
    assert program.main().output == program.main().output != ""


def test_a_timing_loop_that_outlasts_the_steps_is_our_lack(build):
    program = build("__global__ void k() {}\nint main() { for (int i = 0; i < 4000; ++i) k<<<1, 1>>>(); }")
    ending = program.main(device=CpuDevice(program.code.ptx, steps=50)).ending
    assert (ending.kind, ending.fault.reason) == ("unsupported", "repeated-launch")
