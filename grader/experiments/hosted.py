"""Runs the student's host code on an input, and sorts what happened into the host's side and the kernel's."""

import struct
import tempfile
from collections.abc import Mapping, Sequence
from itertools import dropwhile
from pathlib import Path
from typing import Literal

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from grader.cuda.compiler.artefacts import DeviceSide, HostSide
from grader.cuda.devices.interface import Device, Hazard, Launch
from grader.cuda.runtime import run_host
from grader.cuda.runtime.trace import Call, CallFunction, Ending, HostRun, RunMain
from grader.experiments.compare import compare
from grader.experiments.dataflow import Flow, Ints, Ran, follow, work_done, writers_by_value
from grader.experiments.direct import named
from grader.experiments.evidence import Comparison, Geometry, KernelRun, ProgramRun, Trace, Work
from grader.experiments.expected import Expected
from grader.experiments.loops import outermost_loop
from grader.records import Matrix, Place, Shape
from grader.rubric.inputs import TestInput
from grader.rubric.matrix_files import matrix_text

MAX_KEPT_OUTPUT = 8000
MAX_KEPT_HAZARDS = 40


class Program(Struct, frozen=True):
    host: HostSide
    code: DeviceSide
    entry: str  # as `Code.entry`
    starter_lines: frozenset[Place] = frozenset()
    sources: Mapping[str, str] = {}

    def run(self, device: Device, problem: TestInput, check_launches: bool = True) -> HostRun:
        if self.entry == "function":
            rows, inner, cols = problem.shape
            buffers = (*(each.astype(np.float32).tobytes() for each in (problem.m, problem.n)), bytes(4 * rows * cols))
            # Enough for the function to check its own product on the host, and for a launch a cell or a timing loop.
            seconds, launches = 2 + rows * inner * cols * 3e-8, min(rows * cols, 4_096) + 1_100
            job = CallFunction(buffers, (rows, inner, cols), 2, seconds, launches)
            return run_host(self.host, self.code, device, job, check_launches=check_launches)
        with tempfile.TemporaryDirectory(prefix="mmgrade-") as scratch:
            for name, matrix in (("input0.raw", problem.m), ("input1.raw", problem.n)):
                Path(scratch, name).write_text(matrix_text(matrix, raw=True), encoding="ascii")
            main = RunMain(("-i", "input0.raw,input1.raw", "-t", "matrix"), Path(scratch))
            return run_host(self.host, self.code, device, main, check_launches=check_launches)

    def trace(self, run: HostRun) -> Trace:
        calls = tuple(replace(call, report=None, place=self._own_line(call)) for call in run.calls)
        finished = run.ending.kind == "returned" if self.entry == "function" else run.result is not None
        return Trace(
            self._steady(run.ending), calls, run.allocations, run.early_accesses, host_addresses(run), finished
        )

    def _steady(self, ending: Ending) -> Ending:
        if not ending.interrupted or not ending.place:
            return ending
        loop = outermost_loop((ending.place, *ending.callers), self.sources)
        return replace(ending, place=loop or ending.place, callers=())

    def _own_line(self, call: Call) -> Place | None:
        """A call made inside one of the starter's helpers is shown where the student called the helper."""
        return next((place for place in (call.place, *call.callers) if place not in self.starter_lines), call.place)


def product_of(run: HostRun, problem: TestInput) -> Matrix | None:
    """Returns P as the host code left it."""
    if run.result is None:
        return None
    rows, _, cols = problem.shape
    return np.frombuffer(run.result, np.float32).reshape(run.result_dims or (rows, cols)).copy()


def host_addresses(run: HostRun) -> dict[str, int]:
    """Returns where the elements of M, N and P are in the host's memory, as far as that is known."""
    addresses = dict(zip("MN", run.buffer_addresses, strict=False)) | {"P": run.result_address}
    return {name: address for name, address in addresses.items() if address}


def run_own(
    program: Program, device: Device, problem: TestInput, expected: Expected, with_pictures: bool
) -> ProgramRun:
    run = program.run(device, problem)
    ran = [(call.launch, call.report) for call in run.calls if call.launch and call.report]
    flow = follow(ran, problem)
    result = product_of(run, problem)
    returned = compare(result, problem, expected)
    held = None if result is None or returned.pattern == "wrong-shape" else writers_by_value(flow, result)
    is_held = held is not None and bool((held >= 0).all()) and _could_fetch(run)
    trial = None
    if ran:
        address, output, writer_of = _output_on_device(run, ran, problem.shape)
        if held is not None and result is not None and is_held and (returned.pattern == "right" or result.all()):
            output, writer_of = result, held  # the host brought it all back, whatever its layout on the device
        elif address in flow.names:  # the kernel stored over an input, and the host did not fetch P from there
            address, output, writer_of = -1, np.zeros_like(output), np.full_like(writer_of, -1)
        product = compare(output, problem, expected, writer_of >= 0)
        work = work_done(flow, problem, writer_of, with_pictures)
        trial = _trial(program, ran, problem.shape, product, work, flow.names | {address: "P"})
    computed_on = None
    if returned.pattern == "right" and result is not None:
        computed_on = _computed_on(result, is_held, flow, trial, problem)
    return ProgramRun(program.trace(run), run.output[:MAX_KEPT_OUTPUT], returned, computed_on, trial)


def pointers_in(launch: Launch) -> list[int]:
    """Every 8-byte field of the arguments, since any of them may be a pointer."""
    return [word for data in launch.arguments for (word,) in struct.iter_unpack("<Q", data[: len(data) // 8 * 8])]


def _could_fetch(run: HostRun) -> bool:
    """A host that sums as its kernel does gets the same bits. So there must also be a way back from the device."""
    after_a_launch = dropwhile(lambda call: call.kind != "launch", run.calls)
    has_copied = any(call.copy and not call.error for call in after_a_launch)
    return has_copied or any(area.kind != "device" for area in run.allocations)


def _trial(
    program: Program, ran: Sequence[Ran], shape: Shape, product: Comparison, work: Work, names: dict[int, str]
) -> KernelRun:
    launch, _ = max(ran, key=lambda pair: (pair[1].fault is not None, pair[1].counts.multiplies))
    hazards: dict[object, Hazard] = {}
    for _, report in ran:
        for hazard in named(report.hazards, names):
            hazards.setdefault((hazard.kind, hazard.place, hazard.variable, hazard.access), hazard)
    return KernelRun(
        shape=shape,
        kernel=next((kernel.name for kernel in program.code.kernels if kernel.entry == launch.entry), launch.entry),
        geometry=Geometry(launch.grid, launch.block, launch.shared_bytes),
        product=product,
        work=replace(work, arithmetic=work.arithmetic or product.pattern == "imprecise"),  # on copies in half precision
        hazards=tuple(hazards.values())[:MAX_KEPT_HAZARDS],
        fault=next((report.fault for _, report in ran if report.fault), None),
    )


def _output_on_device(run: HostRun, ran: Sequence[Ran], shape: Shape) -> tuple[int, Matrix, Ints]:
    """The allocation that kernels wrote last, read as P: its address, its cells, and who wrote each."""
    rows, _, cols = shape
    output, writer_of = np.zeros((rows, cols), np.float32), np.full((rows, cols), -1, np.int64)
    stores = [(launch, area) for launch, report in ran for area in report.touched if (area.writer >= 0).any()]
    if not stores:
        return -1, output, writer_of
    _, last = max((pair for pair in stores if pair[0] is stores[-1][0]), key=lambda pair: (pair[1].writer >= 0).sum())
    mine = [(launch, area) for launch, area in stores if area.address == last.address]
    # One allocation may hold all three matrices, and then the highest pointer into it is P's.
    start = max(
        (p - last.address) // 4
        for p in [last.address, *pointers_in(mine[0][0])]
        if p < last.address + last.after.nbytes
    )
    is_pitched = any(call.address == last.address and "Pitch" in call.name for call in run.calls)
    index = start + np.arange(rows)[:, None] * (len(last.after) // rows if is_pitched else cols) + np.arange(cols)
    inside = index < len(last.after)
    output[inside] = last.after.view(np.float32)[index[inside]]
    for _, area in mine:
        writer_of[inside] = np.where(area.writer[index[inside]] >= 0, area.writer[index[inside]], writer_of[inside])
    return last.address, output, writer_of


def _computed_on(
    output: Matrix, is_held: bool, flow: Flow, trial: KernelRun | None, problem: TestInput
) -> Literal["device", "host", "unclear"]:
    """On the device means that P holds what kernels stored, and that they loaded M and N and did the multiplying."""
    products = int((problem.m != 0).sum(axis=0) @ (problem.n != 0).sum(axis=1))
    multiplied = 2 * flow.counts.multiplies >= products  # Winograd's and Strassen's methods need fewer than all
    was_uploaded = bool(np.isin(output, flow.foreign).any())
    if trial is None or was_uploaded or not trial.work.arithmetic:
        return "host" if trial is None or was_uploaded or not multiplied else "unclear"
    if is_held:
        return "device" if multiplied and trial.work.loaded_all else "unclear"
    # Kernels may have left partial sums for the host to finish. If they stored no more than one P, they did not.
    return "unclear" if multiplied and flow.stored_words > output.size else "host"
