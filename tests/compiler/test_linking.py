"""Programs of several files, and versions of one upload."""

import os
import signal
from pathlib import Path

import psutil
import pytest

from grader.cuda.compiler import Project
from grader.cuda.compiler.artefacts import HostSide
from grader.cuda.compiler.source import preprocess
from grader.cuda.compiler.starting import nvrtc_server
from grader.records import Place

MAIN = "__global__ void k(int* p);\nint main() {\n    k<<<1, 1>>>(0);\n}\n"


def kernel(value):
    return f"__global__ void k(int* p) {{ *p = {value}; }}"


def build(sources, units=("main.cu",), **options):
    with Project(sources, units, **options) as project:
        host = project.host()
        return host, project.device(host)


def test_of_rival_files_the_assignments_own_is_taken_and_otherwise_none():
    sources = {"main.cu": MAIN, "a_backup.cu": kernel(111), "kernel.cu": kernel(222)}
    host, device = build(sources, starter={"kernel.cu": kernel(0)})
    assert (host.units, "222" in device.ptx) == (("main.cu", "kernel.cu"), True)
    assert build(sources, starter={"kernel.cu": kernel(222)})[0].units == ("main.cu", "a_backup.cu")
    [problem] = build(sources)[0].diagnostics
    assert (problem.kind, problem.place) == ("unsupported", Place("main.cu", 3))
    assert "a_backup.cu and kernel.cu" in problem.message


@pytest.mark.parametrize("main", [MAIN.replace("(0)", "(typo)"), "int main() {}"])
def test_a_kernel_apart_is_built_whatever_the_host_code_does(main):
    _, device = build({"main.cu": main, "kernel.cu": kernel(222)}, starter={"kernel.cu": kernel(0)})
    assert device.kernels[0].place == Place("kernel.cu", 1)


def test_a_mistake_in_a_file_apart_is_reported_there():
    host, _ = build({"main.cu": "void run();\nint main() { run(); }", "run.cu": "\nvoid run() { typo; }"})
    assert host.diagnostics[0].place == Place("run.cu", 2)


def test_a_function_may_move_out_of_a_starters_file_that_is_still_needed():
    gold = "int moved() { return 1; }\nint stayed() { return 2; }"
    sources = {"main.cu": "int stayed();\nint moved() { return stayed(); }", "gold.cpp": gold}
    assert build(sources, list(sources), starter={"gold.cpp": gold})[0].library
    [error] = build(sources, list(sources))[0].diagnostics
    assert (error.message, error.place) == ("multiple definition of 'moved()'", Place("gold.cpp", 1))


def test_a_link_error_in_data_has_a_line_too():
    host, _ = build({"main.cu": "void absent();\n\nvoid (*chosen)() = absent;"})
    assert host.diagnostics[0].place == Place("main.cu", 3)


def test_sizes_share_one_preprocessing(monkeypatch):
    runs = []
    monkeypatch.setattr(preprocess, "run_tool", lambda *a, run=preprocess.run_tool: runs.append(a) or run(*a))
    with Project({"k.cu": "#define SHARED_SIDE 16\n" + kernel("SHARED_SIDE * 1001")}, ["k.cu"]) as project:
        for side in (5, 23):
            assert str(side * 1001) in project.with_macro("SHARED_SIDE", side).device().ptx
    assert len(runs) == 1


@pytest.mark.parametrize(
    "value",
    ["\n#if N > 20\n23023\n#else\n1\n#endif\n", "JOIN(N, 023)", "(TEXT(N)[0] - '0') * 10000 + 3023"],
    ids=["tested", "pasted", "quoted"],
)
def test_a_size_that_the_preprocessor_looks_at_is_really_changed(value):
    macros = "#define N 16\n#define J(a, b) a##b\n#define JOIN(a, b) J(a, b)\n#define T(a) #a\n#define TEXT(a) T(a)\n"
    with Project({"k.cu": macros + kernel(value)}, ["k.cu"]) as project:
        assert "23023" in project.with_macro("N", 23).device().ptx


def test_an_upload_keeps_one_worker_and_survives_its_death():
    def workers():
        return {child.pid for child in psutil.Process(nvrtc_server().process.pid).children()}

    with Project({"k.cu": kernel(9001)}, ["k.cu"]) as project:
        before = workers()
        project.device()
        [worker] = workers() - before
        project.with_sources({"k.cu": kernel(9002)}).device()
        assert workers() - before == {worker}
        os.kill(worker, signal.SIGKILL)
        assert "9003" in project.with_sources({"k.cu": kernel(9003)}).device().ptx
        with Project({"k.cu": kernel(9004)}, ["k.cu"]) as another:
            another.device()
            assert len(workers() - before - {worker}) == 2


def test_only_code_that_needs_ampere_is_built_for_it():
    plain = (
        "// no cp.async here\n__global__ void __launch_bounds__(64) k(int* p) { extern __shared__ int s[]; *p = *s; }"
    )
    guarded = kernel("\n#if __CUDA_ARCH__ >= 800\n__reduce_add_sync(~0u, 1)\n#endif\n")
    with Project({"k.cu": plain}, ["k.cu"]) as project:
        old, new = project.device(), project.with_sources({"k.cu": guarded}).device()
    assert (old.architecture, new.architecture, "redux.sync" in new.ptx) == (75, 80, True)
    assert (old.kernels[0].max_threads, old.kernels[0].uses_dynamic_shared) == (64, True)


def test_a_comment_that_swallows_code_is_named():
    source = "// harmless \\\n// comment\n__global__ void k(int* p) {\n  // C:\\labs\\ \r\n  *p = 1;\n}"
    with Project({"k.cu": source}, ["k.cu"]) as project:
        [warning] = project.device().diagnostics
    assert (warning.kind, warning.place, "backslash" in warning.message) == ("warning", Place("k.cu", 4), True)


@pytest.mark.parametrize(
    ("code", "depends"),
    [
        ("void unused();\nvoid unused() { int n = SIDE; }\nvoid solve() { k<<<1, 1>>>(); }", False),
        ("void solve() { k<<<1, SIDE>>>(); }", True),
        ("int side();\nvoid solve() { side(); }\nint side() { return SIDE; }", True),
        ("int side() { return SIDE; }\nint n = side();\nvoid solve() {}", True),
        ("int side() { return SIDE; }\nint n(side());\nvoid solve() {}", True),
        ("struct S { S(); };\nS::S() { int n = SIDE; }\nvoid solve() { S s; }", True),
        ("void solve() {\n#if N > 20\nexit(1);\n#endif\n}", True),
    ],
)
def test_one_host_build_serves_every_size_only_if_the_driver_cannot_tell(code, depends):
    start = "#define N 16\n#define SIDE N\n__global__ void k() { __shared__ int tile[N]; }\n"
    with Project({"a.cu": f"{start}{code}\nint main() {{ return N; }}"}, ["a.cu"], "void go() { solve(); }") as project:
        assert project.driver_depends_on("N", HostSide(Path("built.so"), units=("a.cu",))) == depends


def test_a_function_for_both_sides_may_be_defined_where_no_kernel_calls_it():
    at = "__host__ __device__ int at(int i)"
    main = f"{at};\n__global__ void k(int* p) {{ p[at(1)] = 1; }}\nint main() {{ k<<<1, 1>>>(0); }}"
    with Project({"main.cu": main, "at.cu": f"{at} {{ return i; }}"}, ["main.cu"]) as project:
        code = project.device(project.host())
    assert code.ptx, code.diagnostics


def test_host_code_may_be_cpp20():
    text = "#include <span>\nint first(std::span<int> s) { return s[0]; }\nint main() {}"
    with Project({"main.cu": text}, ["main.cu"]) as project:
        assert project.host().library


def test_a_c_file_may_use_cuda_and_cublas():
    files = {
        "main.cu": 'extern "C" int blas();\nint main() { return blas(); }',
        "blas.c": "#include <stdlib.h>\n#include <cublas_v2.h>\n"
        "int blas() { cublasHandle_t* h = malloc(8); return cublasCreate(h); }",
    }
    with Project(files, ["main.cu"]) as project:
        assert project.host().units == ("main.cu", "blas.c")


def test_two_files_may_give_their_dynamic_shared_memory_one_name_and_two_types():
    kernel = "__global__ void {0}_kernel({0}* p) {{ extern __shared__ {0} tile[]; *p = *tile; }}\n"
    files = {f"{name}.cu": kernel.format(name) for name in ("float", "int")}
    with Project(files, list(files)) as project:
        code = project.device()
    assert [each.uses_dynamic_shared for each in code.kernels] == [True, True], code.diagnostics
