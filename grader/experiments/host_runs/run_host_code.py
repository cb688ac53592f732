"""Sorts what happened in a run of the student's program into the host's side and the kernel's."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from grader.cuda.compiler.artefacts import Kernel, Parameter
from grader.cuda.devices.interface import Hazard, Launch, Touched
from grader.experiments.evidence import MAX_KEPT_OUTPUT, ComputedOn, Geometry, KernelRun, KernelWork, ProgramRun
from grader.experiments.host_runs.changed_inputs import all_among
from grader.experiments.host_runs.host_result import HostResult, pointers_in, pointers_in_argument
from grader.experiments.host_runs.without_libraries import (
    ALL_COMPUTATIONS,
    PRODUCTS,
    RunWithout,
    has_calls,
    with_needed_calls,
)
from grader.experiments.launching.binding import with_doubles
from grader.experiments.launching.launch_kernel import with_matrix_names
from grader.experiments.options import RunOptions
from grader.experiments.products.compare import compare
from grader.experiments.products.dataflow import Dataflow, dataflow_of, work_done
from grader.experiments.products.input_values import Ints, values_in
from grader.experiments.products.reference import Expected
from grader.records import Matrix
from grader.rubric.inputs import TestInput

_MAX_KEPT_HAZARDS = 40


class _DeviceOutput(NamedTuple):
    """P as the kernels left it."""

    address: int | None  # of its allocation
    cells: Matrix
    writer_of: Ints  # the last thread to store each cell, or -1


def program_run_of(
    result: HostResult,
    kernels: Sequence[Kernel],
    test_input: TestInput,
    expected: Expected,
    test_dependence: Callable[[Dataflow], ComputedOn],
    run_without: RunWithout,
    options: RunOptions,
) -> ProgramRun:
    """Returns the evidence from one run.

    `test_dependence` runs the program again with the device's inputs changed, and `run_without` with some kinds of
    library call kept from their data. They are called only for a right output.
    """
    run = _run_as_seen(result, kernels, test_input, expected, test_dependence, options)
    for kinds in (PRODUCTS, ALL_COMPUTATIONS) if run.computed_on == "host" else (PRODUCTS,):
        if not run.computed_on or not has_calls(run.trace, kinds):
            continue
        again = run_without(kinds)
        without = _run_as_seen(again, kernels, test_input, expected, lambda _: "unclear", options)
        if without.returned.pattern == "right":
            continue
        if not again.may_see_stores or not all_among(
            expected.product, expected.bound, dataflow_of(again.finished_launches, test_input).stored_values
        ):
            return ProgramRun(with_needed_calls(run.trace, kinds), run.output, run.returned, "host", without.kernel_run)
        # The kernels compute the product too. Host code that checks them has then stopped, or put the library's in P.
        return replace(run, computed_on="unclear") if without.trace.finished else run
    return run


def _run_as_seen(
    result: HostResult,
    kernels: Sequence[Kernel],
    test_input: TestInput,
    expected: Expected,
    test_dependence: Callable[[Dataflow], ComputedOn],
    options: RunOptions,
) -> ProgramRun:
    flow = dataflow_of(result.finished_launches, test_input)
    returned = compare(result.product, test_input, expected)
    fetched = _fetched_output(result, flow) if returned.pattern != "wrong-shape" else None
    kernel_run = None
    if result.finished_launches:
        output = _output_on_device(result, kernels, test_input)
        if fetched and (returned.pattern == "right" or fetched.cells.all()):
            # The host brought it all back, so any layout on the device will do. But `fetched` knows its writers only
            # by value, and equal cells would all seem to have one.
            is_laid_out_alike = np.array_equal(output.cells, fetched.cells) and (output.writer_of >= 0).all()
            output = output if is_laid_out_alike else fetched._replace(address=output.address)
        elif output.address in flow.names:  # the kernel stored over an input, and the host did not fetch P from there
            output = _no_output(test_input)
        kernel_run = _kernel_run(result, kernels, test_input, expected, flow, output, options)
    computed_on = None
    if returned.pattern == "right":
        work = kernel_run.work if kernel_run else None
        computed_on = _computed_on(work, flow, fetched is not None, test_input, test_dependence)
    return ProgramRun(result.trace, result.run.output[:MAX_KEPT_OUTPUT], returned, computed_on, kernel_run)


def _fetched_output(result: HostResult, flow: Dataflow) -> _DeviceOutput | None:
    """Returns the host's P if every cell of it holds a value that a kernel stored, and None otherwise."""
    if result.product is None:
        return None
    # A host that sums as its kernel does gets the same bits. So there must also be a way back from the device.
    writer_of = flow.writers_of(result.product)
    return _DeviceOutput(None, result.product, writer_of) if (writer_of >= 0).all() and result.may_see_stores else None


def _kernel_run(
    result: HostResult,
    kernels: Sequence[Kernel],
    test_input: TestInput,
    expected: Expected,
    flow: Dataflow,
    output: _DeviceOutput,
    options: RunOptions,
) -> KernelRun:
    """Returns the kernel's side of the run. Of several launches, the one that faulted or did most stands for all."""
    launches = result.finished_launches
    launch, _ = max(
        launches,
        key=lambda pair: (pair[1].fault is not None, pair[1].counts.multiplies, pair[1].counts.integer_multiplies),
    )
    names = flow.names | ({} if output.address is None else {output.address: "P"})
    hazards: dict[object, Hazard] = {}
    for _, report in launches:
        for hazard in with_matrix_names(report.hazards, names):
            hazards.setdefault((hazard.kind, hazard.place, hazard.variable, hazard.access), hazard)
    product = compare(output.cells, test_input, expected, written=output.writer_of >= 0)
    work = work_done(flow, test_input, output.writer_of, options)
    if product.pattern == "imprecise":  # it worked on rounded copies of the inputs, which we do not recognise
        work = replace(work, did_arithmetic=True)
    return KernelRun(
        shape=test_input.shape,
        kernel=next((kernel.name for kernel in kernels if kernel.entry == launch.entry), launch.entry),
        geometry=Geometry(launch.grid, launch.block, launch.shared_bytes),
        product=product,
        work=work,
        hazards=tuple(hazards.values())[:_MAX_KEPT_HAZARDS],
        fault=next((report.fault for _, report in launches if report.fault), None),
        input_products=flow.input_products,
        output="".join(report.output for _, report in launches)[:MAX_KEPT_OUTPUT] if options.prints else "",
    )


def _output_on_device(result: HostResult, kernels: Sequence[Kernel], test_input: TestInput) -> _DeviceOutput:
    """Reads P from device memory: where our driver put it or, if the student allocated it, where kernels last wrote."""
    stores = [
        (launch, allocation)
        for launch, report in result.finished_launches
        for allocation in report.touched
        if (allocation.unit_writers >= 0).any()
    ]
    if (address := _address_of_given_p(result)) is None and stores:
        of_last_launch = [allocation for launch, allocation in stores if launch is stores[-1][0]]
        address = max(of_last_launch, key=lambda allocation: (allocation.writer >= 0).sum()).address
        if parameter := _parameter_given(address, stores[-1][0], kernels):
            test_input = with_doubles(test_input, {"p": parameter})
    stores = [(launch, allocation) for launch, allocation in stores if allocation.address == address]
    if not stores:
        return _no_output(test_input)._replace(address=address)
    element_size = test_input.spec.p.dtype.itemsize
    values = values_in(stores[-1][1].after, test_input.spec.p.dtype)
    indices = _indices_of_p(result, *stores[0], test_input)
    inside = indices < len(values)
    _, cells, writer_of = _no_output(test_input)
    cells[inside] = values[indices[inside]]
    for _, allocation in stores:
        writers = allocation.writers_by_element(element_size)[indices[inside]]
        writer_of[inside] = np.where(writers >= 0, writers, writer_of[inside])
    return _DeviceOutput(address, cells, writer_of)


def _parameter_given(address: int, launch: Launch, kernels: Sequence[Kernel]) -> Parameter | None:
    """Returns the kernel's parameter that a launch passed this address for."""
    parameters = next((kernel.parameters for kernel in kernels if kernel.entry == launch.entry), ())
    pairs = zip(parameters, launch.arguments, strict=False)
    return next((each for each, argument in pairs if address in pointers_in_argument(argument)), None)


def _address_of_given_p(result: HostResult) -> int | None:
    """Returns the device address that our driver copies P back from, if it does."""
    copies = (call.copy for call in result.run.calls if call.by_driver and call.copy)
    return next((copy.source for copy in copies if copy.to == result.run.result_address), None)


def _indices_of_p(result: HostResult, launch: Launch, allocation: Touched, test_input: TestInput) -> Ints:
    """Returns where each cell of P is in its allocation, in elements."""
    rows, _, cols = test_input.shape
    p_format, size = test_input.spec.p, allocation.after.nbytes
    # One allocation may hold all three matrices, and then the highest pointer into it is P's.
    offsets = [pointer - allocation.address for pointer in pointers_in(launch)]
    start = max(offset for offset in (0, *offsets) if offset < size) // p_format.dtype.itemsize
    is_pitched = any(call.address == allocation.address and "Pitch" in call.name for call in result.run.calls)
    lines = rows if p_format.layout == "row-major" else cols
    return start + p_format.indices(rows, cols, size // p_format.dtype.itemsize // lines if is_pitched else None)


def _no_output(test_input: TestInput) -> _DeviceOutput:
    rows, _, cols = test_input.shape
    return _DeviceOutput(None, np.zeros((rows, cols)), np.full((rows, cols), -1, np.int64))


def _computed_on(
    work: KernelWork | None,
    flow: Dataflow,
    was_fetched: bool,
    test_input: TestInput,
    test_dependence: Callable[[Dataflow], ComputedOn],
) -> ComputedOn:
    """Says where a right product comes from.

    It is from the device if kernels loaded M and N and did the multiplying, P holds what they stored, and P follows a
    change to the device's inputs.
    """
    if work is None:
        return "host"
    needed = int((test_input.m != 0).sum(axis=0) @ (test_input.n != 0).sum(axis=1))
    if 2 * work.multiplies < needed:  # Winograd's and Strassen's methods need fewer than all
        return "unclear" if work.did_arithmetic and was_fetched and not flow.loaded_other_data else "host"
    if not work.did_arithmetic:  # they multiplied something, but not values that we know for the inputs
        return "unclear"
    if was_fetched:
        return test_dependence(flow) if work.loaded_all else "unclear"
    # P is not what kernels stored. If it still depends on their work, the host finished it, as by adding partial sums.
    return "unclear" if test_dependence(flow) == "device" else "host"
