"""A mistake stays on its own side and keeps its line. What we lack, and what we get wrong, is never the student's."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import ROOT

from grader.cuda.compiler import BuildError, Project, budget, confined
from grader.cuda.compiler.nvrtc import client as nvrtc_client
from grader.records import Place
from grader.sandbox import Limits, fork_server, missing_layers

PROGRAM = """\
struct Grid { float* cells; int n; };
__device__ float twice(float x) {
    return 2 * x;
}
__global__ void kernel(Grid grid) {
    for (int i = 0; i < grid.n; ++i) {
        grid.cells[i] = twice(i);
    }
    grid.cells[0] += 1;
}
void run(Grid grid) {
    if (grid.n) {
        kernel<<<1, 1>>>(grid);
    }
    cudaFree(grid.cells);
}
int main() { run(Grid()); }
"""
DEVICE_LINES = range(2, 11)


def build(source):
    with Project({"main.cu": source}, ["main.cu"]) as project:
        host = project.host()
        return host, project.device(host)


def first(side):
    return side.diagnostics[0].kind, side.diagnostics[0].place.line


@pytest.mark.parametrize("line", range(2, 17))
def test_a_lost_bracket_or_semicolon_breaks_only_its_own_side(line):
    lines = PROGRAM.splitlines()
    for lost in sorted(set(lines[line - 1]) & set(";){}")):
        broken = [*lines[: line - 1], lines[line - 1].replace(lost, "", 1), *lines[line:]]
        host, device = build("\n".join(broken))
        failed = device if line in DEVICE_LINES else host
        assert (bool(host.library), bool(device.ptx)) == (failed is device, failed is host), lost
        assert first(failed)[0] == "error"
        assert (first(failed)[1] in DEVICE_LINES) == (failed is device)
        assert host.symbols or device.kernels


@pytest.mark.parametrize(
    ("right", "wrong", "kind", "line"),
    [
        ("2 * x", "2 * y", "error", 3),
        ("twice(float x)", "twice(flaot x)", "error", 2),
        ("grid.cells[0] += 1", "run(grid)", "error", 9),
        ("grid.cells[0] += 1", "\n#error no\n", "error", 10),
        ("grid.cells[0] += 1", "kernel<<<1, 1>>>(grid)", "unsupported", 9),
        ("twice(i)", "std::accumulate(&i, &i, 0)", "unsupported", 7),
        ("twice(i)", "tex1Dfetch(image, i)", "unsupported", 7),
        ("grid.cells[0] += 1", "__shared__ int s[20000]; s[grid.n] = 1; *grid.cells = s[9]", "error", 5),
        ("twice(float x) {", "twice(float x); __device__ float other(float x) {", "error", 2),
        ("cudaFree(", "cudaFre(", "error", 15),
        ("cudaFree(grid.cells)", "cudaFree(grid.n)", "error", 15),
        ("cudaFree(grid.cells)", "void absent(); absent()", "error", 15),
        ("cudaFree(grid.cells)", "twice(1)", "error", 15),
        ("kernel<<<1, 1>>>", "kernel", "error", 13),
        ("kernel<<<1, 1>>>", "kernel<<<1, 1>>", "error", 13),
        ("kernel<<<1, 1>>>", "run<<<1, 1>>>", "error", 13),
        ("kernel<<<1, 1>>>", "kernel<<<1>>>", "error", 13),
        ("cudaFree(grid.cells)", "cublasCreate(0)", "error", 15),
        ("void run(Grid grid) {", "#include <cblas.h>\nvoid run(Grid grid) { cblas_sgemm(0);", "unsupported", 11),
        ("void run(", '#include "absent.h"\nvoid run(', "error", 11),
        ("void run(", '#include "/etc/passwd"\nvoid run(', "error", 11),
        ("void run(", "#include </dev/zero>\nvoid run(", "error", 11),
    ],
)
def test_each_failure_has_its_kind_and_line(right, wrong, kind, line):
    host, device = build(PROGRAM.replace(right, wrong))
    failed = device if line in DEVICE_LINES else host
    assert (bool(host.library), bool(device.ptx)) == (failed is device, failed is host)
    assert first(failed) == (kind, line)
    assert not any("/tmp" in each.text or str(ROOT) in each.text for each in failed.diagnostics)


def test_a_macro_that_is_never_closed_is_blamed_where_it_begins():
    host, device = build("#define CHECK(call) call\n" + PROGRAM.replace("cudaFree(", "CHECK(cudaFree("))
    assert first(host) == ("error", 16)
    assert device.ptx


def test_an_error_in_an_included_file_names_that_file():
    sources = {
        "a.cu": '\n#include "my dir/k.cu"\nint main() { oops; }',
        "my dir/k.cu": "\n\n__global__ void k() { x; }",
    }
    with Project(sources, ["a.cu"]) as project:
        assert project.host().diagnostics[0].place == Place("a.cu", 3)
        assert project.device().diagnostics[0].place == Place("my dir/k.cu", 3)


@pytest.mark.skipif("Landlock" in missing_layers(), reason="needs Landlock")
@pytest.mark.parametrize("way", ['asm(".incbin \\"{}\\"");', '#/**/include "{}"', '%:include "{}"'])
def test_the_compilers_cannot_read_other_files(way, tmp_path):
    (secret := tmp_path / "secret").write_text("int canary;")
    host, device = build(PROGRAM + way.format(secret))
    assert host.library is None
    assert "canary" not in repr((host, device))


@pytest.mark.skipif("Landlock" in missing_layers(), reason="needs Landlock")
def test_an_include_that_a_macro_smuggles_past_the_preprocessor_is_confined_too(tmp_path):
    (secret := tmp_path / "secret").write_text("int canary;")
    body = f'() {{\nHASH include "{secret}"\n}}\n'
    host, device = build(f"#define HASH #\n__global__ void k{body}void f{body}")
    assert "Permission denied" in host.diagnostics[0].message
    assert "open source file" in device.diagnostics[0].message


def test_a_macro_bomb_meets_a_limit():
    doubling = "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(40))
    host, device = build(f"#define M0 abcdefghijklmnopqrstuvwxyz\n{doubling}M40")
    assert host.diagnostics[0].kind == device.diagnostics[0].kind == "limit"


@pytest.mark.parametrize(
    "text", ["void f() { " + "k<<< " * 30_000, "struct A { " * 3000 + "};" * 3000], ids=["long", "deep"]
)
def test_text_made_to_tangle_our_own_scanner_meets_a_limit(text, monkeypatch):
    monkeypatch.setattr(budget, "MAX_STEPS", 1_000_000)
    assert build(text)[0].diagnostics[0].kind == "limit"


ENDLESS = "template <int N, class T> struct E { enum { v = E<N - 1, T*>::v + E<N - 1, T[2]>::v }; };\n"
ENDLESS += "template <class T> struct E<0, T> { enum { v = 0 }; };\n"


def test_an_endless_compile_meets_a_limit(monkeypatch):
    monkeypatch.setattr(confined, "LIMITS", Limits(cpu_seconds=1, may_spawn=True))
    monkeypatch.setattr(nvrtc_client, "CPU_SECONDS", 1)
    host, device = build(ENDLESS + "__global__ void k(int* p) { *p = E<40, int>::v; }\nint n = E<40, int>::v;")
    assert host.diagnostics[0].kind == device.diagnostics[0].kind == "limit"


def test_a_dead_server_is_replaced_and_threads_share_the_new_one():
    os.kill(nvrtc_client.nvrtc_server().process.pid, signal.SIGKILL)

    def ptx(number):
        with Project({"k.cu": f"__global__ void k{number}() {{}}"}, ["k.cu"]) as project:
            return project.device().kernels[0].name

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(ptx, range(6))) == [f"k{number}" for number in range(6)]


def test_a_server_that_cannot_start_is_our_failure(monkeypatch):
    monkeypatch.setattr(fork_server, "_servers", {})
    monkeypatch.setattr(sys, "executable", "/bin/false")
    with pytest.raises(BuildError, match="NVRTC stopped"):
        build("__global__ void never_built() {}")


def test_the_server_ends_with_its_parent():
    script = (
        "import os; from grader.cuda.compiler.starting import nvrtc_server as server;"
        "print(server().process.pid, flush=True); os._exit(0)"
    )
    pid = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.strip()
    subprocess.run(["sh", "-c", f"while grep -qs . /proc/{pid}/cmdline; do sleep 0.1; done"], timeout=120, check=True)
    assert not Path(f"/proc/{pid}/exe").exists()


def test_a_kernel_that_calls_a_host_function_is_told_so():
    with Project({"main.cu": PROGRAM.replace("__device__ ", "")}, ["main.cu"]) as project:
        [error] = project.device(project.host()).diagnostics
    assert (error.place, "'twice' is not declared __device__" in error.message) == (Place("main.cu", 7), True)


def test_a_format_that_does_not_fit_is_a_warning_on_either_side():
    host, device = build('__global__ void k(float x) { printf("%d", x); }\nint main() { printf("%d", 1.5f); }')
    assert (first(device), first(host)) == (("warning", 1), ("warning", 2))


def test_stray_text_is_named_where_no_host_side_is_built():
    with Project({"k.cu": "__global__ void k() {}\noops"}, ["k.cu"]) as project:
        assert first(project.device()) == ("error", 2)
