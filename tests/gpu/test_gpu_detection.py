"""Detection, against a small library that stands in for the driver."""

import os
import subprocess
import sys

import pytest

from grader.cuda.devices.gpu import GpuError, gpu_problem, open_gpu

DRIVER = """
extern "C" {
int cuInit(int) { return STATUS; }
int cuDriverGetVersion(int* version) { *version = VERSION; return 0; }
int cuDeviceGet(int* device, int) { return *device = 0; }
int cuDeviceGetName(char* name, int, int) { __builtin_strcpy(name, "Test Card"); return 0; }
int cuDeviceGetAttribute(int* value, int which, int) { *value = which == 76 ? MINOR : 7; return 0; }
}
"""


@pytest.mark.parametrize(
    ("status", "version", "minor", "expected"),
    [
        (0, 13000, 5, "Test Card|"),
        (100, 13000, 5, "None|the NVIDIA driver finds no GPU"),
        (0, 12040, 5, "None|the NVIDIA driver is for CUDA 12.4, and 13.0 or later is needed"),
        (0, 13000, 0, "None|the Test Card has compute capability 7.0, and 7.5 or more is needed"),
    ],
)
def test_a_gpu_is_named_or_the_reason_is_given(tmp_path, status, version, minor, expected):
    macros = [f"-DSTATUS={status}", f"-DVERSION={version}", f"-DMINOR={minor}"]
    compiler = ["g++", "-shared", "-fPIC", "-xc++", "-", "-o", tmp_path / "libcuda.so.1", *macros]
    subprocess.run(compiler, input=DRIVER, text=True, check=True)
    script = "from grader.cuda.devices.gpu import *; print(gpu_name(), gpu_problem(), sep='|')"
    environment = os.environ | {"LD_LIBRARY_PATH": str(tmp_path)}
    assert subprocess.check_output([sys.executable, "-c", script], env=environment, text=True).strip() == expected


def test_using_a_gpu_that_is_not_there_is_our_error():
    if "no NVIDIA driver" not in gpu_problem():
        pytest.skip("needs a machine without a driver")
    with pytest.raises(GpuError, match="CUDA"), open_gpu("") as device:
        device.allocate(4)
