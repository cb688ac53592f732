"""Launches the student's kernel on memory that we set up: for the standard launch, a replay, or a bare kernel."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from grader.cuda.devices.interface import Device, Hazard
from grader.experiments.evidence import MAX_KEPT_OUTPUT, Geometry, KernelRun, KernelWork
from grader.experiments.launching.binding import Binding
from grader.experiments.options import RunOptions
from grader.experiments.outcome import CallOutcome, LargeCall
from grader.experiments.products.compare import compare
from grader.experiments.products.dataflow import dataflow_of, work_done
from grader.experiments.products.reference import Expected, download
from grader.records import same_bytes
from grader.rubric.inputs import TestInput


def launch_kernel(
    device: Device,
    binding: Binding,
    geometry: Geometry,
    test_input: TestInput,
    expected: Expected,
    options: RunOptions,
) -> KernelRun:
    """Uploads the inputs, launches the kernel once, and records what it did.

    P is left unset, as cudaMalloc leaves it, unless the options clear it or the product has a beta.
    """
    rows, _, cols = test_input.shape
    p_format, addresses = test_input.spec.p, binding.upload(device, test_input)
    if options.zero_p and test_input.p is None:
        device.write(addresses["P"], bytes(p_format.byte_count(rows, cols)))
    launch = replace(binding.launch(geometry, test_input, addresses), quick=options.quick)
    report = device.launch(launch)
    writer_of = np.full((rows, cols), -1, np.int64)
    for allocation in report.touched:
        if allocation.address == addresses["P"]:
            writer_of[:] = allocation.writers_by_element(p_format.dtype.itemsize)[p_format.indices(rows, cols)]
    output = download(device, addresses, test_input)
    has_changed = output != (0 if test_input.p is None else test_input.p)
    flow = None if options.quick else dataflow_of([(launch, report)], test_input)
    return KernelRun(
        shape=test_input.shape,
        kernel=binding.kernel.name,
        geometry=geometry,
        product=compare(output, test_input, expected, written=(writer_of >= 0) | has_changed),
        work=work_done(flow, test_input, writer_of, options) if flow else KernelWork(steps=report.steps),
        hazards=with_matrix_names(report.hazards, {address: name for name, address in addresses.items()}),
        fault=report.fault,
        input_products=flow.input_products if flow else None,
        output=report.output[:MAX_KEPT_OUTPUT] if options.prints else "",
    )


def launch_on_large_input(device: Device, binding: Binding, geometry: Geometry, call: LargeCall) -> CallOutcome:
    """Uploads the inputs, launches the kernel once, and frees the memory. It keeps no record of single elements."""
    test_input, addresses = call.test_input, binding.upload(device, call.test_input)
    launch = binding.launch(geometry, test_input, addresses)
    report, sizes = device.launch(launch), test_input.spec.byte_counts(test_input.shape)
    given = {name: test_input.encoded()[name] for name in ("M", "N") if call.options.leftovers}
    changed = tuple(
        name for name, data in given.items() if not same_bytes(device.read(addresses[name], len(data)), data)
    )
    output = device.read(addresses["P"], sizes["P"])
    for address in addresses.values():
        device.free(address)
    return CallOutcome(output, [(launch, report)], {address: name for name, address in addresses.items()}, changed)


def with_matrix_names(hazards: Sequence[Hazard], names: dict[int, str]) -> tuple[Hazard, ...]:
    """Returns the hazards with each allocation named for the matrix that it holds, as students know it."""
    return tuple(replace(hazard, variable=names.get(hazard.address or 0, hazard.variable)) for hazard in hazards)
