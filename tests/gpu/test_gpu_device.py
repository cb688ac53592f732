import os
import struct
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import psutil
import pytest

from benchmarks.ptx import compile_trusted
from grader.cuda.devices.gpu import GpuError, open_gpu
from grader.cuda.devices.interface import Launch

pytestmark = pytest.mark.gpu


@pytest.fixture(scope="module")
def ptx():
    return compile_trusted(Path(__file__).with_name("kernels.cu").read_text())


def call(entry, *arguments, threads=1):
    packed = [value if isinstance(value, bytes) else struct.pack("<q", value) for value in arguments]
    return Launch(entry, (1, 1, 1), (threads, 1, 1), 0, tuple(packed))


def ints(device, address, count):
    return np.frombuffer(device.read(address, 4 * count), np.int32).tolist()


def workers(parent=None):
    children = psutil.Process(parent).children()
    return [child for child in children if "grader.cuda.devices.gpu.worker" in child.cmdline()]


def assert_works(ptx):
    with open_gpu(ptx) as device:
        out, copy = device.allocate(16), device.allocate(16)
        report = device.launch(call("line", out, struct.pack("bdi4x", 1, 2.0, 10), threads=4))
        device.copy(copy, out, 16)
        assert (report.fault, ints(device, copy, 4)) == (None, [11, 13, 15, 17])
        assert report.milliseconds > 0


def test_one_process_serves_run_after_run_even_when_the_thread_that_started_it_has_ended(ptx):
    with ThreadPoolExecutor(1) as pool:
        pool.submit(assert_works, ptx).result()
    before = workers()
    assert_works(ptx)
    assert workers() == before != []


def test_variables_start_afresh_in_each_run(ptx):
    for _ in range(2):
        with open_gpu(ptx) as device:
            address, size = device.variable("step")
            assert (size, ints(device, address, 1), device.variable("absent")) == (4, [0], None)
            device.write(address, struct.pack("i", 2))
            out = device.allocate(4)
            device.launch(call("count", out))
            assert ints(device, out, 1) == [42]


@pytest.mark.parametrize("index", [-5000, 100, 5000, 3_000_000])
def test_stray_stores_are_harmless_and_hidden_from_the_next_run(ptx, index):
    for _ in range(2):
        with open_gpu(ptx) as device:
            out, neighbour = device.allocate(400), device.allocate(40_000)
            assert device.launch(call("load", out, index)).fault is None
            assert device.launch(call("store", out, index)).fault is None
            assert ints(device, out, 1) == [1]
            assert device.read(neighbour, 40_000) == bytes(40_000)


def test_memory_is_zeroed_capped_and_where_the_host_has_nothing():
    with open_gpu("") as device:
        assert device.allocate(1 << 40) is device.allocate(2**64 - 1) is None
        for _ in range(4):
            address = device.allocate(800 << 20)
            assert address % 4096 == 0 and 1 << 43 <= address < 1 << 44
            assert device.read(address + (700 << 20), 2 << 20) == bytes(2 << 20)
            device.write(address + (700 << 20), b"x" * (2 << 20))
            device.free(address)


def test_what_a_kernel_allocates_is_released():
    ptx = compile_trusted('extern "C" __global__ void take(void** out) { *out = malloc(5 << 20); }')
    for _ in range(2):
        with open_gpu(ptx) as device:
            out = device.allocate(8)
            device.launch(call("take", out))
            assert ints(device, out, 2) != [0, 0]


def test_a_block_may_have_more_than_the_usual_shared_memory(ptx):
    with open_gpu(ptx) as device:
        out = device.allocate(4)
        device.launch(Launch("share", (1, 1, 1), (1, 1, 1), 64_000, (struct.pack("<Q", out),)))
        assert ints(device, out, 1) == [9]


def test_printf_is_captured_launch_by_launch(ptx, capfd):
    with open_gpu(ptx) as device:
        assert device.launch(call("greet", 5, threads=2)).output == "thread 0 has 5\nthread 1 has 5\n"
        assert device.launch(call("greet", 6)).output == "thread 0 has 6\n"
    assert capfd.readouterr().out == ""


@pytest.mark.parametrize(
    ("launch", "kind", "detail"),
    [
        (lambda out: call("store", 0, 0), "illegal-address", ""),
        (lambda out: call("store", out + 1, 0), "misaligned", ""),
        (lambda out: call("insist", 2), "assert", "number == 1"),
        (lambda out: call("stop", 1), "trap", ""),
        (lambda out: call("wait", 3_000_000_000), "never-finishes", "time"),
        (lambda out: call("absent"), "unsupported", "gpu-symbol"),
    ],
)
def test_a_fault_is_named_and_never_reaches_the_next_run(ptx, launch, kind, detail):
    with open_gpu(ptx, seconds=0.3 if kind == "never-finishes" else 20) as device:
        out = device.allocate(16)
        fault = device.launch(launch(out)).fault
        assert fault.kind == kind and detail in (fault.reason or fault.detail)
        device.write(out, b"1234")
        assert device.read(out, 4) == bytes(4)
        assert device.launch(call("store", out, 0)).fault == fault
        device.free(out)
    assert_works(ptx)


def test_ptx_that_the_driver_refuses_is_not_the_programs_fault(ptx):
    with open_gpu(ptx.replace("st.global", "st.nowhere")) as device:
        assert device.launch(call("store", device.allocate(4), 0)).fault.kind == "unsupported"


def test_a_process_that_dies_is_our_error_and_is_replaced(ptx):
    with pytest.raises(GpuError), open_gpu(ptx) as device:
        device.allocate(4)
        for worker in workers():
            worker.kill()
        device.allocate(4)
    assert_works(ptx)


def test_the_process_ends_with_its_parent():
    script = """
from grader.cuda.devices.gpu import open_gpu
with open_gpu("") as device:
    print(device.allocate(4), flush=True)
    input()
"""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], env=environment, **pipes) as parent:
        parent.stdout.readline()
        (worker,) = workers(parent.pid)
        parent.kill()
    for _ in range(300):
        try:
            if worker.status() == psutil.STATUS_ZOMBIE:
                return
        except psutil.NoSuchProcess:
            return
        time.sleep(0.1)
    pytest.fail("the process outlived its parent")


def test_timing_follows_the_work(ptx):
    with open_gpu(ptx) as device:
        assert 0 < device.time(call("wait", 1000)) < device.time(call("wait", 100_000_000))
        assert device.time(call("stop", 1)) == 0


def test_cublas_multiplies_in_full_single_precision():
    random = np.random.default_rng(0)
    m, n = random.random((384, 256), np.float32), random.random((256, 512), np.float32)
    with open_gpu("") as device:
        addresses = [device.allocate(1 << 20) for _ in range(3)]
        device.write(addresses[0], m.tobytes())
        device.write(addresses[1], n.tobytes())
        milliseconds = device.time_cublas(*addresses, (384, 256, 512))
        product = np.frombuffer(device.read(addresses[2], 4 * 384 * 512), np.float32).reshape(384, 512)
    if milliseconds is None:
        pytest.skip("needs cuBLAS")
    assert milliseconds > 0
    np.testing.assert_allclose(product, m.astype(float) @ n, rtol=5e-6)
