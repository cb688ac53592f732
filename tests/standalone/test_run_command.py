"""`mmgrade run`."""

from pathlib import Path

import numpy as np
import pytest
from support import mmgrade, solution, write_files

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


def test_the_courses_modes_read_and_write_files(tmp_path, device_kind):
    inputs = np.random.default_rng(1).uniform(-1, 1, (2, 16, 16)).astype(np.float32)
    write_files(tmp_path / "upload", solution())
    here = write_files(tmp_path / "here", {"m.txt": " ".join(map(str, inputs[0].flat))})
    np.savetxt(tmp_path / "n.txt", inputs[1])
    for arguments in (["random.txt"], ["m.txt", "../n.txt", "p.txt"]):
        done = mmgrade("run", tmp_path / "upload", *arguments, "--device", device_kind, cwd=here)
        assert (done.returncode, done.stdout, done.stderr) == (0, "Test PASSED\n", "")
    assert np.loadtxt(here / "random.txt").shape == (16, 16)
    np.testing.assert_allclose(np.loadtxt(here / "p.txt"), inputs[0] @ inputs[1], atol=1e-5)


def test_arguments_streams_and_status_are_the_programs_and_hazards_show_at_once(tmp_path):
    write_files(tmp_path, {"template.cu": ECHO})
    done = mmgrade("run", ".", "--rubric", "libwb", "-i", "a,b", "--size=3", "-t", cwd=tmp_path, input="y")
    assert done.returncode == 7
    assert done.stdout == "[-i][a,b][--size=3][-t]y\\x1b[2J\nkernel\nhost\n"
    assert done.stderr.index("p[threadIdx.x + 1] = 1") < done.stderr.index("to stderr\n")


def test_a_compile_error_is_shown_and_nothing_runs(tmp_path):
    write_files(tmp_path, solution(kernel="P.element[0] = 1;"))
    done = mmgrade("run", ".", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (1, "")
    assert "P.element[0]" in done.stderr


def test_a_program_with_no_main_is_told_so(tmp_path):
    files = {name: text.replace("int main(", "int start(") for name, text in solution().items()}
    done = mmgrade("run", write_files(tmp_path, files), "--device", "cpu", cwd=tmp_path)
    assert done.returncode == 1
    assert "no main function" in done.stderr and "grader lacks" not in done.stderr


ANY_PROGRAM = {
    "app/main.cu": """#include <scale.cuh>
#include "report.h"
int main(int argc, char** argv) {
    int *p, value = 7;
    cudaEvent_t start, stop;
    float elapsed;
    cudaMalloc(&p, 4), cudaMemcpy(p, &value, 4, cudaMemcpyHostToDevice);
    cudaEventCreate(&start), cudaEventCreate(&stop), cudaEventRecord(start);
    scale<<<1, THREADS>>>(p);
    cudaEventRecord(stop), cudaEventSynchronize(stop), cudaEventElapsedTime(&elapsed, start, stop);
    cudaMemcpy(&value, p, 4, cudaMemcpyDeviceToHost), cudaFree(p);
    report(value, argc, argv);
}
""",
    "app/report.h": "void report(int value, int argc, char** argv);\n",
    "app/report.cpp": """#include <stdio.h>
void report(int value, int argc, char** argv) {
    printf("%d", value);
    while (argc--) printf(" %s", *argv++);
}
""",
    "app/unfinished.cu": "not C++ yet",
    "library/scale.cuh": "__global__ void scale(int* p) { p[threadIdx.x] *= FACTOR; }\n",
}


def test_any_file_runs_with_its_headers_and_macros_and_later_flags_are_its_own(tmp_path):
    write_files(tmp_path, ANY_PROGRAM)
    ours, theirs = ["-DFACTOR=6", "-D", "THREADS", "-I", "library", "--fail-on-hazard"], ["-DSIZE=3", "-I", "-Dx"]
    done = mmgrade("run", *ours, "app/main.cu", *theirs, "--device=cpu", "--", "--device", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (0, "42 ./main -DSIZE=3 -I -Dx --device")
    assert "-DSIZE=3 comes after the path" in done.stderr
    assert "not measurements" in done.stderr


def test_a_hazard_fails_the_status_only_when_asked(tmp_path):
    write_files(tmp_path, ANY_PROGRAM)
    words = ["-DFACTOR=6", "-DTHREADS=2", "-Ilibrary", "app"]
    lenient, strict = (mmgrade("run", *flag, *words, cwd=tmp_path) for flag in ([], ["--fail-on-hazard"]))
    assert (lenient.returncode, strict.returncode) == (0, 1)
    assert "scale.cuh" in lenient.stderr and "past the end" in lenient.stderr
    assert "and that array has" in (said := " ".join(lenient.stderr.split())) and "every 4 bytes of it" in said


def test_a_hand_out_is_run_with_its_own_rubric(tmp_path):
    # Only the rubric says which of the two programs to run.
    assert mmgrade("starter", "--rubric", "libwb", tmp_path).returncode == 0
    write_files(tmp_path, {"template.cu": 'int main() { puts("lab"); }', "scratch.cu": "int main() {}"})
    assert mmgrade("run", ".", cwd=tmp_path).stdout == "lab\n"
    (tmp_path / "rubric.yaml").unlink()
    done = mmgrade("run", ".", cwd=tmp_path)
    assert (done.returncode, "several programs" in done.stderr) == (2, True)


OPTIMISED = """
#include <cublas_v2.h>
#include <omp.h>
__managed__ static int seen;
template <int N> static __global__ void fill(float* p) { p[threadIdx.x] = seen = N; }
static int is_optimised(int number) { return __builtin_constant_p(number); }
int main() {
    float *p, *q;
    int threads = 0;
#pragma omp parallel reduction(+ : threads)
    threads += 1;
    cudaMalloc(&p, 4);
    cudaMalloc(&q, 4);
    fill<1><<<1, 1>>>(p);
    fill<2><<<1, 1>>>(q);
    cudaDeviceSynchronize();
    printf("%d %d %d %s %d\\n", is_optimised(1), threads, seen, getenv("SIDE"), !getenv("TOKEN"));
    cudaFree(q);
}
"""


def test_host_code_is_built_as_the_project_asks_and_keeps_its_lines(tmp_path, monkeypatch):
    write_files(tmp_path, {"main.cu": OPTIMISED, "Makefile": "FLAGS = -O3 -Xcompiler -fopenmp\n"})
    for name, value in {"OMP_NUM_THREADS": "3", "SIDE": "64", "TOKEN": "a1b2"}.items():
        monkeypatch.setenv(name, value)
    done = mmgrade("run", "main.cu", cwd=tmp_path)
    assert done.stdout == "1 3 2 64 1\n" and "main.cu:12: error: memory from CUDA is never freed" in done.stderr


VECTORS = """#include <immintrin.h>
#include <stdio.h>
#include <version>
int main() {
#ifdef __cpp_lib_filesystem
    printf("%g", _mm256_add_ps(_mm256_set1_ps(1), _mm256_set1_ps(2))[7]);
#endif
}"""


@pytest.mark.skipif(" avx " not in Path("/proc/cpuinfo").read_text(), reason="needs AVX")
def test_host_code_gets_the_instructions_that_its_own_folder_asks_for_and_the_librarys_macros(tmp_path):
    write_files(tmp_path, {"src/main.cpp": VECTORS, "src/Makefile": "FLAGS = -mavx\n"})
    assert mmgrade("run", "src/main.cpp", cwd=tmp_path).stdout == "3"


def test_a_function_that_forgets_its_return_is_not_optimised(tmp_path):
    write_files(tmp_path, {"main.cu": 'int greet() { puts("hello"); }\nint main() { greet(); puts("end"); }'})
    assert mmgrade("run", "-O3", "main.cu", cwd=tmp_path).stdout == "hello\nend\n"
