"""`mmgrade run`."""

from contextlib import nullcontext

import numpy as np
import pytest
from support import mmgrade, solution, write_files

from grader.cuda.devices.cpu import CpuDevice
from grader.cuda.runtime import interactive

ECHO = """
#include <wb.h>
__global__ void speak(float* p) { printf("kernel\\n"); p[threadIdx.x + 1] = 1; }
int main(int argc, char** argv) {
    float* p;
    for (int i = 1; i < argc; ++i) printf("[%s]", argv[i]);
    printf("%c\\033[2J\\n", getchar());
    cudaMalloc(&p, 4);
    speak<<<1, 1>>>(p);
    cudaFree(p);
    fprintf(stderr, "to stderr\\n");
    puts("host");
    return 7;
}
"""


def test_the_courses_modes_read_and_write_files(tmp_path, inputs, device_kind):
    write_files(tmp_path / "upload", solution())
    here = write_files(tmp_path / "here", {"m.txt": " ".join(map(str, inputs[0].flat))})
    np.savetxt(tmp_path / "n.txt", inputs[1])
    for arguments in (["random.txt"], ["m.txt", "../n.txt", "p.txt"]):
        done = mmgrade("run", tmp_path / "upload", *arguments, "--device", device_kind, cwd=here)
        assert (done.returncode, done.stdout, done.stderr) == (0, "Test PASSED\n", "")
    assert np.loadtxt(here / "random.txt").shape == (16, 16)
    np.testing.assert_allclose(np.loadtxt(here / "p.txt"), inputs[0] @ inputs[1], atol=1e-5)


def test_arguments_streams_and_status_are_the_programs_and_hazards_follow(tmp_path):
    write_files(tmp_path, {"template.cu": ECHO})
    done = mmgrade("run", ".", "--rubric", "libwb", "-i", "a,b", "--size=3", "-t", cwd=tmp_path, input="y")
    assert done.returncode == 7
    assert done.stdout == "[-i][a,b][--size=3][-t]y\\x1b[2J\nkernel\nhost\n"
    assert done.stderr.startswith("to stderr\n")
    assert "p[threadIdx.x + 1] = 1" in done.stderr


def test_a_compile_error_is_shown_and_nothing_runs(tmp_path):
    write_files(tmp_path, solution(kernel="P.element[0] = 1;"))
    done = mmgrade("run", ".", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (1, "")
    assert "P.element[0]" in done.stderr


@pytest.mark.parametrize(("arguments", "device"), [(("log.txt",), "gpu"), (("log.txt", "stray"), "cpu")])
def test_only_a_safe_program_goes_to_the_gpu_and_it_writes_once(build, monkeypatch, capsys, arguments, device):
    program = build("""
        __global__ void store(float* p, int at) { p[at] = 1; }
        int main(int argc, char** argv) {
            float* p;
            cudaMalloc(&p, 4), store<<<1, 1>>>(p, argc - 2), fputs("once", fopen(argv[1], "a")), puts("ran");
        }
    """)
    (program.folder / "log.txt").write_text("written ")
    monkeypatch.setattr(interactive, "open_gpu", lambda ptx: nullcontext(CpuDevice(ptx)))
    _, ran_on = interactive.run_main(program.host, program.code, arguments, program.folder, "gpu")
    assert (ran_on, capsys.readouterr().out) == (device, "ran\n")
    assert (program.folder / "log.txt").read_text() == "written once"


def test_a_program_with_no_main_is_told_so(tmp_path):
    files = {name: text.replace("int main(", "int start(") for name, text in solution().items()}
    done = mmgrade("run", write_files(tmp_path, files), "--device", "cpu", cwd=tmp_path)
    assert done.returncode == 1
    assert "no main function" in done.stderr and "grader lacks" not in done.stderr
