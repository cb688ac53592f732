"""CUDA as people write it builds on both sides, and each stub finds its kernel."""

import re

import pytest

from grader.cuda.compiler import Project
from grader.records import Place


def built(sources, units=("main.cu",), debug=False):
    sources = {"main.cu": sources} if isinstance(sources, str) else sources
    with Project(sources, units) as project:
        host = project.host()
        device = project.device(host, debug)
    assert host.library, host.diagnostics
    assert device.ptx, device.diagnostics
    for symbol in host.symbols:
        assert device.ptx_names[symbol.name] in device.ptx
    return host, device


def entries(host, device):
    return [device.ptx_names[symbol.name] for symbol in host.symbols if symbol.kind == "kernel"]


KERNELS_OF_EVERY_KIND = r"""
#define LAUNCH(kernel, ...) kernel<<<1, \
    1>>>(__VA_ARGS__)
typedef float* Floats;
typedef struct { int width; float* cells; } Grid;
enum Order { ROWS, COLUMNS };
__global__ void later(float*, int = 3);
__global__ void twin(float* p) { *p = 1; }
__global__ void twin(int* p) { *p = 2; }
void twin(char) {}
extern "C" __global__ void plain(float* __restrict__ p, long n) { *p = n; }
extern "C" { __global__ void in_block(void) {} }
static __global__ void hidden(Floats p, const Grid, unsigned int, double d) { *p = d; }
namespace { __global__ void nameless(float p[], float (*rows)[4]) { *p = rows[0][0]; } }
namespace outer { namespace inner {
template <class T, int N = 2> __global__ void __launch_bounds__(256, 1) fill(T* p) { *p = N; }
} }
template <Order order, unsigned N> static __global__ void ordered(Grid grid) { *grid.cells = order + N; }
template <class... T> __global__ void many(T... values) {}
int main() {
    float* p = 0;
    later<<<1, 1>>>(p);
    twin << < 1, 8 >> 1 >> > (p);
    if (p) twin<<<dim3(1, 2),
                  dim3(3), 0, 0>>>
        ((int*)p);
    else LAUNCH(plain, p, 2);
    twin('a');
    hidden<<<1, 1>>>(p, Grid(), 1, 2);
    nameless<<<1, 1>>>(p, 0);
    outer::inner::fill<float, 4><<<1, 1>>>(p);
    ::outer::inner::fill<<<1, 1>>>((int*)p);
    ordered<COLUMNS, (8 > 4)><<<1, 1>>>(Grid());
    many<<<1, 1>>>(p, 1);
    void (*chosen[])(float*) = {twin};
    chosen[0]<<<1, 1>>>(p);
    (*chosen[0])<<<1, 1>>>(p);
}
__global__ void later(float* p, int n) { *p = n; }
"""


@pytest.mark.parametrize("debug", [False, True])
def test_every_kind_of_kernel_and_launch(debug):
    host, device = built(KERNELS_OF_EVERY_KIND, debug=debug)
    assert len(set(entries(host, device))) == len(entries(host, device)) == len(device.kernels) == 11
    kernels = {kernel.name: kernel for kernel in device.kernels}
    assert [(p.name, p.kind, p.size) for p in kernels["hidden"].parameters] == [
        ("p", "pointer", 8),
        ("", "struct", 16),
        ("", "integer", 4),
        ("d", "float", 8),
    ]
    assert [p.kind for p in kernels["plain"].parameters] == ["pointer", "integer"]
    assert kernels["outer::inner::fill<float, 4>"].place == Place("main.cu", 16)
    assert {kernel.place.line for kernel in device.kernels if kernel.name == "twin"} == {8, 9}


def test_device_code_takes_only_what_it_names():
    host, device = built(r"""
        #include <iostream>
        #include <cfloat>
        #include <cstdint>
        #include <limits>
        #include <chrono>
        #include <assert.h>
        using namespace std;
        using namespace std::chrono;
        using std::cout;
        using std::uint32_t;
        const std::string title = "a host constant with a local's name";
        FILE* total;
        constexpr int twice(int n) { return 2 * n; }
        const int TILE = twice(2), BASE = 3;
        const int OTHER(BASE);
        #define STEPS 2
        const float SCALE = 0.5f;
        enum { WIDE = TILE + 1 };
        using Real = float;
        struct Cell {
            Real value;
            static int made;
            Cell(const std::string& text) : value{1} {}
            void show() const { cout << value; }
          public:
            __device__ Cell() : value(threadIdx.x) {}
            __device__ Real get() const { __syncthreads(); return value; }
            __host__ __device__ Cell operator+(const Cell& other) const { return other; }
            __device__ Real outside();
        };
        __device__ Real Cell::outside() { return __expf(value); }
        __host__ __device__ int where() {
        #ifdef __CUDA_ARCH__
            return 123456 + threadIdx.x;
        #else
            return std::cout.good();
        #endif
        }
        __host__ __device__ inline float device_in_truth(float x) { return __fdividef(x, 3); }
        template <class F> __device__ __forceinline__ float apply(F f) { return f(1); }
        __constant__ float weights[TILE] = {1, 2}, bias;
        namespace state { static __device__ int counter; }
        __managed__ int flag = 1;
        __shared__ float tile[WIDE];
        extern __shared__ float spare[];
        __global__ void kernel(float* p, size_t n) {
            register uint32_t title = OTHER, total = where();
            Cell cell;
            #pragma unroll TILE
            for (int i = 0; i < TILE; ++i) tile[i] = weights[i] * SCALE + spare[i];
            #pragma unroll STEPS
            for (int i = 0; i < n; ++i) p[i] = pow(i, 2) + pow(*p, 2.0) + __shfl_down(*p, 1);
            assert(p != NULL);
            printf("%d", atomicAdd(&state::counter, flag));
            *p = apply([=](int i) { return tile[i]; }) + std::min(FLT_MAX, std::sqrt(*p)) + M_PI + title + total
                + (cell + cell).get() + cell.outside() + device_in_truth(bias) + numeric_limits<float>::max();
        }
        int main() { Cell("x").show(); cudaMemcpyToSymbol(bias, &SCALE, 4); kernel<<<1, where()>>>(0, 0); }
    """)
    variables = {symbol.name: symbol.is_managed for symbol in host.symbols if symbol.kind == "variable"}
    assert variables == {"weights": False, "bias": False, "state::counter": False, "flag": True}
    assert "123456" in device.ptx


def test_units_and_includes_as_windows_leaves_them():
    sources = {
        "main.cu": '#include <StdIO.h>\r\n#include <windows.h>\r\n#include "Inc\\Shape.H"\r\n'
        '__global__ void apart(Shape);\r\nextern "C" int in_c(void);\r\nint in_cpp();\r\n#include <first.cu>\r\n'
        "int main() { apart<<<1, 1>>>(Shape()); first<<<1, 1>>>(); return in_c() + in_cpp(); }\r\n",
        "inc/shape.h": "#pragma once\nstruct Shape { int* n; };\nstatic __device__ int one() { return 1; }",
        "first.cu": "__global__ void first() {}",
        "zwei é.cu": '#include "shape.h"\n\n__global__ void apart(Shape s) { *s.n = one(); }',
        "c.c": "#include <stdlib.h>\nint in_c(void) { int* new = malloc(4); return !new; }",
        "cpp.cpp": "#ifdef __CUDACC__\n#error not CUDA\n#endif\nint in_cpp() { return 0; }",
    }
    host, device = built(sources, ["first.cu", "main.cu", "absent.cu", "zwei é.cu", "c.c", "cpp.cpp"])
    assert len(entries(host, device)) == 2
    assert {kernel.place for kernel in device.kernels} == {Place("first.cu", 1), Place("zwei é.cu", 3)}
    assert set(re.findall(r'\.file\s+\d+ "(.*)"', device.ptx)) == {"first.cu", "zwei é.cu"}


def test_conditions_on_library_macros_and_old_habits():
    _, device = built(r"""
        #define NDEBUG
        #include <assert.h>
        #include <limits.h>
        #if CUDART_VERSION < 4000 || INT_MAX < 100000 || !defined(__CUDACC__) || !defined(assert)
        #error too old
        #endif
        #line 500 "elsewhere.cu"
        __global__ void kernel(float* p) { assert(p); char* text = "old"; *p = *text; }
        helper() { }
        void main() { float* p = malloc(4); char* text = "old"; int n[] = {1.5 * *p}; kernel<<<1, 1>>>(p); return; }
    """)
    assert "__assertfail" not in device.ptx
    assert device.kernels[0].place == Place("main.cu", 9)


def test_halves_and_tensor_cores_come_from_the_wheels():
    _, device = built(r"""
        #include <cuda_fp16.h>
        #include <cuda_bf16.h>
        #include <mma.h>
        using namespace nvcuda;
        typedef wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> Part;
        __global__ void kernel(half* p, __nv_bfloat16 b) {
            Part part;
            wmma::load_matrix_sync(part, p, 16);
            *p = __hadd(part.x[0], __float2half(__bfloat162float(b)));
        }
        int main() { half h = __float2half(1); kernel<<<1, 32>>>(&h, __float2bfloat16(2)); }
    """)
    assert "wmma.load" in device.ptx


def test_cooperative_groups():
    _, device = built(r"""
        #include <cooperative_groups.h>
        namespace cg = cooperative_groups;
        __global__ void kernel(int* p) { cg::this_thread_block().sync(); *p = 1; }
    """)
    assert re.search(r"bar(rier)?\.sync", device.ptx)


def test_a_type_that_only_a_launch_names_reaches_the_device():
    _, device = built("""
        struct Twice { __device__ int operator()(int n) const { return 2 * n; } };
        template <class F> __global__ void kernel(int* p, F f) { *p = f(*p); }
        int main() { kernel<<<1, 1>>>(0, Twice()); }
    """)
    assert [kernel.name for kernel in device.kernels] == ["kernel<Twice>"]


def test_a_template_is_built_with_no_host_side_to_name_it():
    source = (
        "const int T = 8; template <int N> __global__ void k(int* p) { *p = N; }\nint main() { k<%s><<<1, 1>>>(x); }"
    )
    with Project({"main.cu": source % "T * 2"}, ["main.cu"]) as project:
        assert [kernel.name for kernel in project.device(project.host()).kernels] == ["k<16>"]
    with Project({"main.cu": source % "a_local"}, ["main.cu"]) as project:
        assert project.device().diagnostics == ()
