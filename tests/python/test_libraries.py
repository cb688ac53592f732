"""Each line of `libraries/with_*.txt` is an expression and its result, which the stand-ins and the libraries must give.

Where a stand-in is known to differ, the library's own result follows a `<>`. It is then more lenient, or raises
another exception. PyCUDA is no dependency of ours, so the real one is run only where it has been installed.
The results are from CuPy 14.2 and numba-cuda 0.30.4 on an H200, and from PyCUDA 2025.1.2 over a mock driver.
"""

import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from support import mmgrade, write_files

from grader.standalone import ProgramOptions, SourceSet, run_program

SCRIPTS = Path(__file__).with_name("libraries")
# Some releases of numba-cuda ask for `row_stack`, which NumPy 2.5 lacks.
REALLY = "import numpy, runpy; numpy.row_stack = numpy.vstack; runpy.run_path('with_{}.py')"


def assert_as_recorded(library, done, is_real=False):
    """Fails with every line that differs. The text of an exception is shown, and is not compared."""
    recorded, differences = (SCRIPTS / f"with_{library}.txt").read_text().splitlines(), []
    printed = dict(line.split(" -> ", 1) for line in done.stdout.splitlines() if " -> " in line)
    for code, results in (line.split(" -> ", 1) for line in recorded):
        result = results.split(" <> ")[-is_real]
        if (got := printed.get(code, "(not reached)")).partition("  # ")[0] != result:
            differences.append(f"{code}\n  - {result}\n  + {got}\n")
    if differences:
        pytest.fail(f"{done.stderr[-1500:]}\n{''.join(differences)}{len(differences)} of {len(recorded)} differ", False)


def run(folder, script):
    return mmgrade("run", "script.py", cwd=write_files(folder, {"script.py": script}))


@pytest.mark.parametrize("library", ["cupy", "numba", "pycuda"])
def test_a_stand_in_behaves_as_recorded(library, device_kind):
    done = mmgrade("run", "--device", device_kind, f"with_{library}.py", cwd=SCRIPTS)
    assert_as_recorded(library, done)


@pytest.mark.gpu
@pytest.mark.parametrize("library", ["cupy", "numba", "pycuda"])
def test_the_real_library_behaves_as_recorded(library):
    if not find_spec(library):
        pytest.skip(f"{library} is not installed")
    command = [sys.executable, "-B", "-c", REALLY.format(library)]
    done = subprocess.run(command, cwd=SCRIPTS, capture_output=True, text=True, timeout=300)
    assert_as_recorded(library, done, is_real=True)


@pytest.mark.parametrize(
    ("imports", "use", "name"),
    [
        ("from cupy import ElementwiseKernel", "ElementwiseKernel('T x', 'T y', 'y = x')", "cupy.ElementwiseKernel"),
        ("from pycuda.scan import InclusiveScanKernel as Scan", "Scan()", "pycuda.scan.InclusiveScanKernel"),
    ],
)
def test_what_we_lack_may_be_imported_and_is_named_when_it_is_used(tmp_path, imports, use, name):
    done = run(tmp_path, f"{imports}\nprint('before')\ntry:\n    {use}\nexcept BaseException:\n    print('caught')\n")
    assert done.stdout == "before\n" and name in done.stderr and "script.py:4" in done.stderr


@pytest.mark.parametrize(
    ("script", "said"),
    [
        ("import os; os.makedirs('results')", "a call that the sandbox refuses, on results"),
        ("import no_such_plotter", "the module no_such_plotter, which is not installed"),
        ("import torch", "the library torch"),
    ],
)
def test_what_the_sandbox_or_the_installation_lacks_is_no_error_of_the_script(tmp_path, script, said):
    done = run(tmp_path, f"import cupy, tempfile\ntempfile.gettempdir()\n{script}\n")
    assert f"script.py:3: warning: we cannot run this: {said}" in done.stderr and "error" not in done.stderr
    assert ("pip" in done.stderr) == ("not installed" in said)
    assert [each.name for each in tmp_path.iterdir()] == ["script.py"]


def test_a_script_can_do_without_a_library_that_we_refuse(tmp_path):
    done = run(tmp_path, "import cupy\ntry:\n    import torch\nexcept ImportError:\n    print('without')\n")
    assert (done.stdout, done.stderr) == ("without\n", "")


def test_timed_code_runs_once_and_gives_its_times(tmp_path):
    script = """import cupy, time
times = %timeit -q -n 3 -o print("a"); time.sleep(0.01)  # a comment
get_ipython().run_cell_magic("time", "", "b = 'b'\\nprint(b)")
print(get_ipython().run_line_magic("time", "b * 2"), times.average >= 0.01)
get_ipython().run_line_magic("matplotlib", "inline")
"""
    done = run(tmp_path, script)
    assert (done.stdout, done.stderr) == ("a\nb\nbb True\n", "")


COPY = """import cupy as cp
copy = cp.RawKernel('extern "C" __global__ void copy(float* a, float* b) { b[threadIdx.x] = a[threadIdx.x]; }', "copy")
a = cp.ones((2, 3), "f", order="F")
"""


@pytest.mark.parametrize(("order", "warnings"), [("F", 0), ("C", 1)])
def test_fortran_s_order_is_doubted_only_beside_another(tmp_path, order, warnings):
    done = run(tmp_path, COPY + f"copy((1,), (6,), (a, cp.empty((2, 3), 'f', order='{order}')))\n")
    assert (done.returncode, done.stderr.count("is not stored row after row")) == (0, warnings)


@pytest.mark.parametrize(("timed", "is_said"), [("a @ a.T", True), ("a + a", False)])
def test_a_library_s_product_is_said_to_have_no_time(tmp_path, timed, is_said):
    done = run(tmp_path, COPY + f"from cupyx.profiler import benchmark\nprint(benchmark(lambda: {timed}))\n")
    assert "not measurements" in done.stderr and ("library's product is not timed" in done.stderr) == is_said


def test_progress_gives_a_kernel_its_own_name_beside_a_namesake(tmp_path):
    script = COPY + "cp.RawKernel(copy.code + ';', 'copy')((1,), (6,), (a.T, cp.empty(6, 'f')))\n"
    seen = []
    run_program(
        SourceSet({"a.py": script}, ("a.py",)), ProgramOptions(tmp_path, interactive=True, on_progress=seen.append)
    )
    assert {each.kernel for each in seen} == {"copy"}


def test_a_script_can_save_a_plot(tmp_path):
    pytest.importorskip("matplotlib")
    done = run(tmp_path, "import cupy, matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.savefig('times.png')\n")
    assert done.stderr == "" and (tmp_path / "times.png").read_bytes().startswith(b"\x89PNG")


def test_numba_prints_in_order_ignores_its_simulator_and_puts_a_typing_error_on_its_line(tmp_path):
    script = """import os
os.environ["NUMBA_ENABLE_CUDASIM"] = "1"
from numba import cuda

@cuda.jit
def greet():
    print("thread", cuda.threadIdx.x)

greet[1, 1]()
cuda.synchronize()

@cuda.jit(device=True)
def half(data):
    return data[len(data) / 2]

@cuda.jit
def kernel(data):
    data[0] = half(data)

print("host")
kernel[1, 1](cuda.device_array(4))
"""
    done = run(tmp_path, script)
    assert done.stdout == "thread 0\nhost\n" and len(done.stderr.splitlines()) < 12
    assert "script.py:14: error" in done.stderr
    assert "getitem(array(float64, 1d, C), float64)" in " ".join(done.stderr.split())
