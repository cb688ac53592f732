"""cuBLAS, cuRAND and Thrust against what NVIDIA's own did on an H200 under CUDA 13.0, and the calls that we lack."""

import re
import subprocess
from pathlib import Path

import pytest
from msgspec.structs import replace

from grader.checks.findings.host import failed_calls
from grader.cuda import native
from grader.cuda.compiler import Project
from grader.cuda.devices import open_device
from grader.cuda.runtime.calls import blas
from grader.cuda.runtime.context import HANDLERS
from grader.cuda.runtime.limits import RunLimits
from grader.cuda.runtime.trace import RunMain

HERE = Path(__file__).parent
# cuBLAS also prints the number of a bad parameter. Our finding names it instead.
RECORDED = re.sub(r" \*\* On entry.*\n", "", (HERE / "library_calls.txt").read_text())
OBSERVED = dict(line.split(":") for line in RECORDED.splitlines())


@pytest.fixture(scope="module")
def program(build):
    return build((HERE / "library_calls.cu").read_text())


@pytest.mark.parametrize("kind", ["cpu", pytest.param("gpu", marks=pytest.mark.gpu)])
@pytest.mark.parametrize("name", OBSERVED)
def test_the_outcome_is_the_real_librarys(program, name, kind):
    with open_device(kind, program.code.ptx) as device:
        run = program.main(name, device=device)
    assert f"{run.output} => {run.ending.status}" == OBSERVED[name]
    assert all(found.file == "program.cu" and found.message for found in failed_calls(run.calls))


def test_every_case_was_observed(program):
    assert program.main().output.split() == list(OBSERVED)


def test_the_headers_and_the_runtime_agree():
    listing = subprocess.check_output(["nm", "-D", "--defined-only", native.built().library], text=True)
    forwarded = set(re.findall(r" ((?:cublas|curand)(?!GetStatus)\w+)", listing))
    assert forwarded == {name for name in HANDLERS if name.startswith(("cublas", "curand"))}


MISTAKES = """#include <cublas_v2.h>
#include <thrust/device_vector.h>
int main(int, char** argv) {
    cublasHandle_t h; cudaStream_t loose; float one = 1, *a, *c, *shared; auto N = CUBLAS_OP_N, T = CUBLAS_OP_T;
    cublasCreate(&h), cudaStreamCreateWithFlags(&loose, cudaStreamNonBlocking);
    cudaMalloc(&a, 64), cudaMalloc(&c, 64), cudaMallocManaged(&shared, 64);
    auto gemm = [&](int n, float* to) { cublasSgemm(h, N, T, n, 2, 4, &one, a, 4, a, 4, &one, to, 4); };
    switch (*argv[1]) {
    case 'p': gemm(4, c + 9); break;
    case 'f': cudaFree(c), gemm(4, c); break;
    case 'l': gemm(5, c); break;
    case 'm': gemm(4, shared); return shared[0] > 0;
    case 's': cudaMemsetAsync(a, 1, 64, loose), gemm(4, c); break;
    case 'h': gemm(2, c), cublasSetStream(h, loose), cudaMemsetAsync(c + 2, 1, 8, loose); break;
    case 'w': thrust::fill(thrust::device, c, c + 17, 1.f); break;
    case 'r': thrust::reduce(thrust::device, c, c + 2000); break;
    case 'z': thrust::fill(thrust::device, c, c + 64, 0.f); break;
    }
}"""


def test_a_bad_pointer_or_size_is_an_error_on_its_line(build):
    program = build(MISTAKES)
    for case, line, said in [
        ("p", 7, "past the end"),
        ("f", 7, "already been freed"),
        ("l", 7, "lda is less"),
        ("w", 15, "outside every"),
        ("r", 16, "outside every"),
        ("z", 17, "outside every"),
    ]:
        (found,) = failed_calls(program.main(case).calls)
        assert found.line == line and said in found.message
    early = {case: [each.by_stream for each in program.main(case).early_accesses] for case in "msh"}
    assert early == {"m": [False], "s": [True], "h": []}


LACKING = """#include <cublasLt.h>
#include <cuda.h>
#include <cudnn.h>
#include <thrust/device_vector.h>
#include <thrust/scan.h>
cudnnHandle_t global;
void check(cudnnStatus_t status) {}
template <int N> struct Plan { cublasLtHandle_t h; int size() { return N; } void open() { cublasLtCreate(&h); } };
struct Fast { __device__ float operator()(float x) const { return __expf(x); } };
int main(int, char** argv) {
    const char c = *argv[1];
    thrust::device_vector<float> v(2);
    if (c == 'a') cudaGraphLaunch(0, 0);
    else if (c == 'b') { cudnnTensorDescriptor_t d; printf("%p", d); }
    else if (c == 'c') check(0);
    else if (c == 'd') thrust::inclusive_scan(v.begin(), v.end(), v.begin());
    else if (c == 'e') thrust::transform(v.begin(), v.end(), v.begin(), Fast());
    else printf("else ");
    for (int i = 0; i < (c == 'f'); ++i)
        if (global) puts("no"); else puts("never");
    switch (c) {
    case 'g': cuInit(0); break;
    case 'h': Plan<3>().open();
    default: printf("default ");
    }
    printf("%d", Plan<3>().size());
}"""


def test_a_call_that_we_lack_stops_only_the_run_that_reaches_it(build):
    program = build(LACKING)
    unharmed = program.main("z")
    assert (unharmed.ending.kind, unharmed.output) == ("returned", "else default 3")
    endings = [program.main(case).ending for case in "abcdefgh"]
    assert {ending.kind for ending in endings} == {"unsupported"}
    assert [(ending.place.line, ending.detail) for ending in endings] == [
        (13, "cudaGraphLaunch"),
        (14, "cudnnTensorDescriptor_t"),
        (15, "cudnnStatus_t"),
        (16, "thrust::inclusive_scan"),
        (9, "__expf"),
        (20, "cudnnHandle_t"),
        (22, "cuInit"),
        (8, "cublasLtCreate"),
    ]


def test_geam_leaves_out_a_term_whose_scale_is_a_null_pointer(build):
    run = build("""#include <cublas_v2.h>
    int main() {
        cublasHandle_t h; float cells[] = {1, 2, 3, 4}, *a;
        cublasCreate(&h), cudaMalloc(&a, 32), cudaMemcpy(a, cells, 16, cudaMemcpyHostToDevice);
        int status = cublasSgeam(h, CUBLAS_OP_T, CUBLAS_OP_N, 2, 2, cells, a, 2, NULL, NULL, 2, a + 4, 2);
        cudaMemcpy(cells, a + 4, 16, cudaMemcpyDeviceToHost), printf("%d %g %g", status, cells[1], cells[2]);
    }""").main()
    assert run.output == "0 3 2"


def test_a_step_of_zero_repeats_one_cell(build):
    run = build("""#include <cublas_v2.h>
    int main() {
        cublasHandle_t h; float two = 2, sum, square, *one, *y;
        cublasCreate(&h), cudaMalloc(&one, 4), cudaMalloc(&y, 400), cudaMemcpy(one, &two, 4, cudaMemcpyDefault);
        cublasScopy(h, 100, one, 0, y, 1), cublasSaxpy(h, 100, &two, one, 0, y, 1);
        cublasSdot(h, 100, y, 1, one, 0, &sum), cublasSdot(h, 100, one, 0, one, 0, &square);
        printf("%g %g", sum, square);
    }""").main()
    assert run.output == "1200 400" and not any(call.error for call in run.calls)


def test_thrust_sums_products_by_halves_and_discards_at_once(build):
    run = build("""#include <thrust/inner_product.h>
    #include <thrust/random.h>
    int main() {
        thrust::device_vector<float> x(1 << 18, 0.1f);
        thrust::default_random_engine near(5), far(5);
        near.discard(0), near.discard(1000), far.discard(1ull << 60);
        printf("%.1f %lu %lu", thrust::inner_product(x.begin(), x.end(), x.begin(), 0.f), near(), far());
    }""").main()
    draws = [str(5 * pow(48271, skipped + 1, 2**31 - 1) % (2**31 - 1)) for skipped in (1000, 2**60)]
    assert run.output.split() == ["2621.4", *draws]


def test_a_functor_uses_the_devices_variables_and_calling_through_one_is_our_lack(build):
    run = build((HERE / "thrust_variables.cu").read_text()).main()
    assert run.output == "16 | 7 10 3 9 | 0"
    assert (run.ending.kind, run.ending.cause) == ("unsupported", "functor-pointer")


def test_a_raw_pointer_to_a_vector_outlasts_an_assignment_that_fits(build):
    run = build("""#include <thrust/device_vector.h>
    int main() {
        thrust::host_vector<float> h(2); thrust::device_vector<float> d(2);
        float *on_host = h.data(), *on_device = d.data().get();
        d = thrust::device_vector<int>(2, 5), h = d, printf("%g ", on_host[1]);
        h = std::vector<float>(2, 6), printf("%g %d %d", on_host[1], on_host == h.data(), on_device == d.data().get());
    }""").main()
    assert run.output == "5 6 1 1"


def test_the_interface_without_handles_multiplies_too(build):
    run = build("""#include <cublas.h>
    int main() {
        float cells[] = {1, 2, 3, 4}, *a, *c;
        cublasInit(), cublasAlloc(4, 4, (void**)&a), cublasAlloc(4, 4, (void**)&c);
        cublasSetMatrix(2, 2, 4, cells, 2, a, 2), cublasSgemm('t', 'N', 2, 2, 2, 1, a, 2, a, 2, 0, c, 2);
        cublasGetVector(4, 4, c, 1, cells, 1), cublasSgemm('x', 'n', 2, 2, 2, 1, a, 2, a, 2, 0, c, 2);
        printf("%g %g %d", cells[0], cells[1], cublasGetError());
        return cublasGetError() + cublasFree(a) + cublasShutdown();
    }""").main()
    assert (run.output, run.ending.status) == ("5 11 7", 0)


def test_a_product_of_several_panels_is_right_on_any_number_of_cores(build, monkeypatch):
    monkeypatch.setattr(blas, "_TERMS_IN_A_PANEL", 1)
    program = build("""#include <cublas_v2.h>
    int main() {
        cublasHandle_t h; float one = 1, zero = 0, *b, *c, wrong = 0;
        cublasCreate(&h), cudaMallocManaged(&b, 4 * 1400), cudaMallocManaged(&c, 4 * 2100);
        for (int i = 0; i < 1400; ++i) b[i] = i;
        cublasSgemm(h, CUBLAS_OP_T, CUBLAS_OP_N, 3, 700, 2, &one, b, 2, b, 2, &zero, c, 3), cudaDeviceSynchronize();
        for (int i = 0; i < 2100; ++i) wrong += c[i] != i % 3 * 2 * (i / 3 * 2) + (i % 3 * 2 + 1) * (i / 3 * 2 + 1);
        printf("%g", wrong);
    }""")
    limits = RunLimits.of([RunMain((), program.folder)])
    for all_cores in (False, True):
        monkeypatch.setattr(RunLimits, "of", lambda _, all_cores=all_cores: replace(limits, all_cores=all_cores))
        assert program.main().output == "0"


def test_a_repeated_product_is_made_once_and_stored_whenever_c_may_have_changed(build, monkeypatch):
    made, multiplied = [], blas._multiplied
    monkeypatch.setattr(blas, "_multiplied", lambda *arguments: made.append(1) or multiplied(*arguments))
    run = build("""#include <cublas_v2.h>
    int main() {
        cublasHandle_t h; float cell = 3, *a, *c;
        cublasCreate(&h), cudaMalloc(&a, 4), cudaMalloc(&c, 4);
        auto set = [&](float* to, float value) { cudaMemcpy(to, &value, 4, cudaMemcpyDefault); };
        auto N = CUBLAS_OP_N;
        auto gemm = [&](float x, float y) { cublasSgemm(h, N, N, 1, 1, 1, &x, a, 1, a, 1, &y, c, 1); };
        auto show = [&] { cudaMemcpy(&cell, c, 4, cudaMemcpyDefault), printf("%g ", cell); };
        set(a, 3), gemm(1, 0), gemm(1, 0), gemm(2, 0), show();
        gemm(1, 0), gemm(1, 1), gemm(1, 1), show();
        gemm(1, 0), gemm(1, 1), gemm(1, 0), show();
        gemm(1, 0), set(c, 5), set(a, 3), gemm(1, 0), show();
        gemm(1, 0), cudaFree(c), cudaMalloc(&c, 4), gemm(1, 0), show();
        set(a, 4), gemm(1, 0), show();
    }""").main()
    assert (run.output, len(made)) == ("18 27 9 9 9 16 ", 2)


@pytest.mark.parametrize("kind", ["cpu", pytest.param("gpu", marks=pytest.mark.gpu)])
def test_kernels_use_thrust(build, kind):
    program = build((HERE / "thrust_in_kernels.cu").read_text())
    with open_device(kind, program.code.ptx) as device:
        assert program.main(device=device).output == "19 22 43 50 | 7 8 12 | 50 43 | -5+10i | 21"


def test_what_kernels_lack_of_thrust_is_not_the_students_error():
    source = "#include <thrust/tuple.h>\n__global__ void k(int* p) {\n thrust::tuple<int> t; }"
    with Project({"program.cu": source}, ("program.cu",)) as project:
        (said,) = project.device(None).diagnostics
    assert (said.kind, said.place.line) == ("unsupported", 3)
