"""Each body starts on line 2. conftest.py gives its parameters."""

import numpy as np
import pytest

SHARED = "__shared__ float s[64];"

SAFE = {
    "own cell without a barrier": f"{SHARED} s[t] = in[t]; out[t] = s[(t + n) % 64];",
    "everyone fills all of shared memory": f"{SHARED} for (int i = 0; i < n; i++) s[i] = in[i]; out[t] = s[63 - t];",
    "everyone stores one value": "out[0] = in[5];",
    "each block fills the same scratch": "out[t] = 2; __syncthreads(); in[t] = out[63 - t];",
    "a store of what was there": "float v = in[63 - t]; in[t] = t + 1; out[t] = v;",
    "neighbouring bytes": "__shared__ char c[64]; c[t] = t; out[t] = c[(t + n) % 64];",
    "atomics": "atomicAdd(&in[t % 3], 1.0f);",
    "a warp barrier": f"{SHARED} s[t] = in[t]; __syncwarp(); out[t] = s[t ^ 1];",
    "a flag after a fence": f"""{SHARED} __shared__ volatile int ready; if (t == 0) ready = 0; __syncthreads();
        if (t == 0) {{ s[0] = in[0]; __threadfence_block(); ready = 1; }}
        if (t == 32) {{ while (!ready); out[0] = s[0]; }}""",
    "a tree reduction": f"""{SHARED} s[t] = in[t];
        for (int half = 32; half; half /= 2) {{ __syncthreads(); if (t < half) s[t] += s[t + half]; }}
        if (t == 0) out[0] = s[0];""",
    "idle threads read unset cells": f"""{SHARED} if (t < 8) s[t] = in[t]; __syncthreads();
        float sum = 0; for (int i = 0; i < n / 8; i++) sum += s[t / 8 * 8 + i]; if (t < 8) out[t] = sum;""",
    "idle threads race to read": """__shared__ float s[64]; s[t] = in[t];
        float sum = 0; for (int i = 0; i < n / 8; i++) sum += s[t % 8] * i; if (t < 8) out[t] = sum;""",
    "a variable used only where it was set": """float v; if (t < 9) v = in[t];
        __syncthreads(); if (t < n - 55 && v > 0) out[t] = v;""",
    "an unset value that is not chosen": f"{SHARED} s[0] = 1; float v = s[t]; out[t] = t < n - 63 ? v : 0;",
    "a struct's padding": """struct S { int a, b, c; float* p; }; __shared__ S s[8];
        if (t < 8) { s[t].a = s[t].b = s[t].c = t; s[t].p = in; } __syncthreads();
        if (t < 8) ((S*)out)[t] = s[7 - t];""",
    "a barrier that whole blocks skip": "if (blockIdx.x == 0) __syncthreads(); out[t] = 1;",
}

# The hazard's kind, line, space and variable, and the other line.
UNSAFE = {
    "out[t] = in[t + 1];": ("out-of-bounds", 2, "global", "", None),
    f"{SHARED} s[t + 1] = 1; __syncthreads();\nout[t] = s[1 + t / 2];": ("out-of-bounds", 2, "shared", "s", None),
    "extern __shared__ float d[]; d[t] = 1;": ("out-of-bounds", 2, "shared", "d", None),
    "float a[4], b[4]; for (int i = 0; i < 4; i++) a[i] = b[i] = in[i];\nout[t] = a[t % 5] + b[t % 5];": (
        "out-of-bounds",
        3,
        "local",
        None,
        None,
    ),
    "float v = out[t];\nin[t] = 0 * v;": ("uninitialized-read", 2, "global", "", None),
    f"{SHARED} s[t / 2] = 1; __syncthreads();\nout[t] = s[t];": ("uninitialized-read", 3, "shared", "s", None),
    'float v = out[t];\nif (v > 0) printf("!");': ("uninitialized-read", 2, "global", "", None),
    "int i = out[t];\nin[i] = 1;": ("uninitialized-read", 2, "global", "", None),
    "atomicAdd(&out[t], 1.0f);": ("uninitialized-read", 2, "global", "", None),
    f"{SHARED} s[t] = in[t];\nout[t] = s[63 - t];": ("race", 3, "shared", "s", 2),
    f"{SHARED} s[t] = in[t]; __syncthreads(); out[t] = s[63 - t];\ns[t] = 0;": ("race", 3, "shared", "s", 2),
    f"{SHARED} s[t] = in[t]; __syncwarp();\nout[t] = s[63 - t];": ("race", 3, "shared", "s", 2),
    f"{SHARED} s[t] = in[t]; __threadfence();\nout[t] = s[63 - t];": ("race", 3, "shared", "s", 2),
    "__shared__ volatile float s[64]; s[t] = in[t];\nout[t] = s[63 - t];": ("race", 3, "shared", "s", 2),
    f"{SHARED} for (int i = 0; i < n / 8; i++) s[t / 8 * 8 + i] = in[i];\nout[t] = s[63 - t];": (
        "race",
        3,
        "shared",
        "s",
        2,
    ),
    "__shared__ volatile float s[64]; s[t] = in[t];\nout[t] = s[t ^ 1];": ("race", 3, "shared", "s", 2),
    "__shared__ volatile int s[64]; s[t] = in[t]; __threadfence();\nout[t] = s[t ^ 1];": ("race", 3, "shared", "s", 2),
    "out[t / 2] = in[t];": ("race", 2, "global", "", 2),
    "in[0] += 1;": ("race", 2, "global", "", 2),
    "if (t == 0) in[0] = 0;\natomicAdd(in, 1.0f);": ("race", 3, "global", "", 2),
    "atomicAdd(in, 1.0f);\nif (t == 63) out[0] = in[0];": ("race", 3, "global", "", 2),
    "atomicAdd(in, 1.0f); __syncthreads(); out[t] = in[0];\natomicAdd(in, 1.0f);": ("race", 3, "global", "", 2),
    "if (t < 32) __syncthreads();\nout[t] = 1;": ("divergent-barrier", 2, None, "", None),
    "if (t < 32) { out[t] = 1; __syncthreads(); in[t] = 0; }\nelse { in[t] = 2; __syncthreads(); out[t] = 3; }": (
        "divergent-barrier",
        {2, 3},
        None,
        "",
        {2, 3},
    ),
    "if (t >= 40) return;\n__syncthreads(); out[t] = 1;": ("early-exit", 3, None, "", None),
    "out[t] = 1; if (t >= 40) return;\n__syncthreads(); in[t] = 1;": ("early-exit", 3, None, "", None),
}


@pytest.mark.parametrize("name", SAFE)
def test_safe_code_raises_no_alarm(run_body, name):
    report = run_body(SAFE[name], grid=2 if "block" in name else 1).report
    assert (report.fault, report.hazards) == (None, ())


@pytest.mark.parametrize("body", UNSAFE)
def test_unsafe_code_is_reported_on_its_line(run_body, body):
    report, (kind, line, space, variable, other_line) = run_body(body).report, UNSAFE[body]
    assert report.fault is None and report.hazards
    for hazard in report.hazards:
        assert (hazard.kind, hazard.space) == (kind, space) and variable in (None, hazard.variable)
        lines = (hazard.place.line, hazard.other_place and hazard.other_place.line)
        assert set(lines) == line if isinstance(line, set) else lines == (line, other_line)


def test_a_stray_access_reads_zero_is_dropped_and_names_its_allocation(run_body):
    result = run_body("out[t] = in[threadIdx.x - 1];\nin[t + 64] = 5;")
    read, write = result.report.hazards
    assert result.arrays[1].tolist() == list(range(64))
    assert (read.address, read.access, read.offset, read.threads) == (result.addresses[0], "read", 2**34 - 4, 1)
    assert (write.address, write.access, write.offset, write.size) == (result.addresses[0], "write", 256, 256)
    assert (write.threads, write.times, write.thread.index) == (64, 64, (0, 0, 0))


def test_a_vector_that_runs_over_the_end_keeps_its_first_elements(run, debug):
    source = 'extern "C" __global__ void k(float4* in, float4* out) { *out = in[1]; }'
    result = run(source, np.arange(6, dtype=np.float32), range(4), debug=debug)
    assert result.arrays[1].tolist() == [4, 5, 0, 0]
    assert [(hazard.kind, hazard.offset) for hazard in result.report.hazards] == [("out-of-bounds", 24)]


def test_a_debug_build_names_a_local_array(run_body, debug):
    (hazard,) = run_body("float a[4] = {1}, b[4] = {2}; out[t] = a[t % 4] + b[t % 5];").report.hazards
    assert (hazard.variable, hazard.offset, hazard.size) == ("b" if debug else "", 16, 16)


def test_constant_memory_has_bounds(run_body):
    (hazard,) = run_body("out[t] = c[t];", prelude="__constant__ float c[60], d[60];").report.hazards
    assert (hazard.kind, hazard.space, hazard.variable, hazard.threads) == ("out-of-bounds", "const", "c", 4)


def test_an_unset_variable_is_placed_at_its_first_use(run_body, debug):
    result = run_body("float sum;\nfor (int i = 0; i < n; i++)\nsum += in[i];\nout[t] = sum;")
    (hazard,) = result.report.hazards
    assert (hazard.kind, hazard.space, hazard.place.line, hazard.threads) == ("uninitialized-read", "register", 4, 64)
    assert hazard.variable == ("sum" if debug else "")
    assert (result.arrays[1] == 2080).all()


def test_blocks_race_whatever_barriers_they_have_and_however_far_apart_they_are(run_body):
    body = "if (blockIdx.x == 0) in[t] = 0; __syncthreads();\nif (blockIdx.x == 399) out[t] = in[t];"
    (hazard,) = run_body(body, grid=400).report.hazards
    assert (hazard.kind, hazard.access, hazard.other_access) == ("race", "read", "write")
    assert (hazard.thread.block, hazard.other_thread.block) == ((399, 0, 0), (0, 0, 0))


def test_the_last_block_may_sum_what_the_others_fenced(run_body):
    body = """__shared__ bool last;
        if (t == 0) { out[blockIdx.x] = in[blockIdx.x]; __threadfence(); last = atomicInc(&done, 99) == gridDim.x - 1; }
        __syncthreads();
        if (last && t < 8) atomicAdd(&in[63], out[t]);"""
    result = run_body(body, grid=8, prelude="__device__ unsigned done;")
    assert (result.report.hazards, result.arrays[0][63]) == ((), 64 + 36)
    unfenced = run_body(body.replace("__threadfence();", ""), grid=8, prelude="__device__ unsigned done;")
    assert {hazard.kind for hazard in unfenced.report.hazards} == {"race"}


def test_every_thread_of_a_vast_grid_is_counted(run):
    source = 'extern "C" __global__ void k(float* out) { out[1] = 1; }'
    (hazard,) = run(source, range(1), grid=1100, block=1024).report.hazards
    assert (hazard.threads, hazard.all_counted) == (1100 * 1024, True)
