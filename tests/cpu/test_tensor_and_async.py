"""Tensor cores, asynchronous copies and partial warp syncs: right kernels raise nothing, and each slip is named."""

import re
from functools import cache
from zlib import crc32

import numpy as np
import pytest
from support import ROOT

from benchmarks.conformance import pipelines
from benchmarks.ptx import compile_trusted

WIDTH = pipelines.WIDTH
TOLERANCES = {"wmma_half_sum": 2e-2, "wmma_tf32": 1e-2, "wmma_int8": 0}
# Each is a kernel of pipelines.cu, a piece of it, and the slip that replaces the piece.
SLIPS = {
    "never_waits": ("primitives", "__pipeline_wait_prior(1);", ""),
    "waits_for_too_few": ("primitives", "wait_prior(1)", "wait_prior(2)"),
    "never_commits": ("primitives", "__pipeline_commit();", ""),
    "no_barrier_after_wait": ("primitives", "__syncthreads();  // the copies", "//"),
    "barrier_before_wait": (
        "primitives",
        "__pipeline_wait_prior(1);\n        __syncthreads();",
        "__syncthreads();\n__pipeline_wait_prior(1);",
    ),
    "overwrites_while_read": ("primitives", "__syncthreads();  // the tiles", "//"),
    "sync_for_wait": ("groups", "cg::wait(block)", "block.sync()"),
    "sync_for_mbarrier": ("barrier", "ready.arrive_and_wait();  // for the copies", "__syncthreads();"),
    "no_second_phase": ("barrier", "ready.arrive_and_wait();  // for the readers", ""),
    "mbarrier_too_early": ("barrier", "__syncthreads();  // the barrier exists", ""),
    "counts_too_many": ("barrier", "init(&ready, 256)", "init(&ready, 257)"),
    "no_consumer_wait": ("block_pipeline", "pipeline.consumer_wait();", ""),
    "no_producer_acquire": ("block_pipeline", "pipeline.producer_acquire();", ""),
    "copies_past_the_end": ("zero_fill", "(k + TY) * width + COL", "(k + TY + 7) * width + COL"),
    "half_a_warp": ("mma_half", "unsigned a[4], b[4];", "unsigned a[4], b[4]; if (TX >= 16) return;"),
    "tile_not_waited_for": ("mma_half", "__pipeline_wait_prior(0);", ""),
    "tile_half_filled": ("mma_half", "__pipeline_memcpy_async(&ns", "if (TX < 16) __pipeline_memcpy_async(&ns"),
    "misaligned_rows": ("mma_half", "shared(&ms[row][col])", "shared(&ms[row][col / 2])"),
}


@cache
def slipped_source():
    """All the kernels and all the slips in one file, since its headers take seconds to compile."""
    source = pipelines.SOURCE
    for name, (entry, piece, slip) in SLIPS.items():
        kernel = re.search(rf"KERNEL\({entry},.*?\n}}\n", source, re.S)[0]
        assert kernel.count(piece) == 1, name
        source += kernel.replace(piece, slip).replace(f"KERNEL({entry},", f"KERNEL({name},")
    return source


def ptx():
    return re.sub(r'"[^"]*kernel\.cu"', '"kernel.cu"', compile_trusted(slipped_source(), False, 80))


def line_at(place):
    return slipped_source().splitlines()[place.line - 1]


@pytest.mark.parametrize("entry", pipelines.KERNELS)
def test_a_right_kernel_is_right_and_safe(entry, device_kind):
    run = pipelines.run(entry, device_kind, ptx())
    inner, (m, n) = WIDTH - 6 * (entry == "zero_fill"), run.inputs
    assert (run.report.fault, run.report.hazards) == (None, ())
    np.testing.assert_allclose(run.product, m[:, :inner] @ n[:inner], atol=TOLERANCES.get(entry, 1e-5), rtol=0)


def test_the_kernels_give_the_bits_recorded_on_a_gpu():
    recorded = [line.split() for line in (ROOT / "tests/conformance/pipelines.txt").read_text().splitlines()]
    assert len(recorded) == len(pipelines.KERNELS)
    for name, checksum in recorded:
        _, seed, entry = name.split("/")
        assert crc32(pipelines.run(entry, "cpu", ptx(), int(seed)).product.tobytes()) == int(checksum, 16), entry


@pytest.mark.parametrize("entry", ["primitives", "wmma_half", "wmma_int8", "wmma_tf32", "mma_half"])
def test_the_work_is_counted_and_traced(entry):
    run = pipelines.run(entry, "cpu", ptx(), trace_thread=5)
    counts, trace, size = run.report.counts, run.report.trace, {"wmma_int8": 1}.get(entry, 2 if "half" in entry else 4)
    assert trace.products == counts.multiplies + counts.integer_multiplies == WIDTH**3
    assert counts.tensor_multiplies == (0 if entry == "primitives" else WIDTH**3)
    assert counts.global_load_bytes == 2 * size * WIDTH**3 // 16
    row, column = divmod(trace.stores[-1].offset // 4, WIDTH)
    terms = [trace.multiplications[position] for position in trace.stores[-1].terms]
    found = [sorted((each.address, each.offset // size) for each in (term.left, term.right)) for term in terms]
    assert [(a[1], b[1]) for a, b in found] == [(row * WIDTH + k, k * WIDTH + column) for k in range(WIDTH)]


def run_slip(name, monkeypatch, on="cpu"):
    monkeypatch.setitem(pipelines.KERNELS, name, pipelines.KERNELS[SLIPS[name][0]])
    return pipelines.run(name, on, ptx(), steps=150_000, blocks=(8,)).report


@pytest.mark.parametrize(
    ("name", "kinds", "line"),
    [
        ("never_waits", {"unawaited-copy"}, "sum +="),
        ("waits_for_too_few", {"unawaited-copy"}, "sum +="),
        ("never_commits", {"unawaited-copy"}, "sum +="),
        ("barrier_before_wait", {"race"}, "sum +="),
        ("no_barrier_after_wait", {"race"}, "sum +="),
        ("overwrites_while_read", {"race"}, "memcpy_async"),
        ("sync_for_wait", {"unawaited-copy"}, "sum +="),
        ("sync_for_mbarrier", {"unawaited-copy"}, "sum +="),
        ("no_second_phase", {"race"}, "memcpy_async"),
        ("mbarrier_too_early", {"race"}, "arrive_and_wait"),
        ("no_consumer_wait", {"unawaited-copy"}, "sum +="),
        ("no_producer_acquire", {"race"}, "memcpy_async"),
        ("copies_past_the_end", {"out-of-bounds"}, "(from)"),
        ("tile_not_waited_for", {"unawaited-copy"}, "to_shared("),
        ("tile_half_filled", {"uninitialized-read"}, "to_shared(&ns"),
        ("half_a_warp", {"partial-warp"}, "to_shared(&ms"),
    ],
)
def test_a_slip_is_a_hazard_on_its_line(name, kinds, line, monkeypatch):
    report = run_slip(name, monkeypatch)
    assert (report.fault, {hazard.kind for hazard in report.hazards}) == (None, kinds)
    assert line in line_at(report.hazards[0].place)
    if kinds == {"unawaited-copy"}:
        assert "memcpy_async" in line_at(report.hazards[0].other_place)


def test_a_race_at_an_mbarrier_is_found_among_many_blocks(monkeypatch):
    monkeypatch.setitem(pipelines.KERNELS, "no_second_phase", pipelines.KERNELS["barrier"])
    assert {hazard.kind for hazard in pipelines.run("no_second_phase", "cpu", ptx()).report.hazards} == {"race"}


def test_an_mbarrier_that_expects_too_many_never_finishes(monkeypatch):
    assert run_slip("counts_too_many", monkeypatch).fault.kind == "never-finishes"


def test_ldmatrix_needs_aligned_rows(monkeypatch, device_kind):
    assert run_slip("misaligned_rows", monkeypatch, device_kind).fault.kind == "misaligned"


@pytest.mark.parametrize(
    ("sync", "partner", "races"),
    [
        ("__syncwarp(t & 16 ? 0xFFFF0000 : 0xFFFF);", "t ^ 1", False),
        ("__syncwarp(t & 16 ? 0xFFFF0000 : 0xFFFF);", "t ^ 16", True),
        ("if (!(t & 16)) __syncwarp(0xFFFF);", "t ^ 1", True),
        ("__syncwarp(3 << (t & 30)); __syncwarp(0x10001 << (t & 15));", "t ^ 17", False),
        ("__syncwarp(3 << (t & 30)); __syncwarp(0x10001 << (t & 15));", "t ^ 2", True),
        ("if (t & 1) __syncwarp(); else __syncwarp();", "t ^ 1", False),
    ],
)
def test_a_warp_sync_orders_only_the_lanes_in_its_mask(run_body, sync, partner, races):
    report = run_body(f"__shared__ float s[64]; s[t] = in[t]; {sync} out[t] = s[{partner}];").report
    assert [hazard.kind for hazard in report.hazards] == ["race"] * races


def test_setting_a_bit_field_reads_nothing_unset(run_body):
    body = "struct { bool a : 1, b : 1; } flags; flags.a = t > 3; flags.b = false; if (flags.a) out[t] = 1;"
    assert run_body(body).report.hazards == ()


@pytest.mark.parametrize("opcode", ["wgmma.fence.sync.aligned", "cp.async.bulk.commit_group", "barrier.cluster.arrive"])
def test_hoppers_own_instructions_are_unsupported(run, opcode):
    assert run(f'extern "C" __global__ void k() {{ asm volatile("{opcode};"); }}').report.fault.kind == "unsupported"
