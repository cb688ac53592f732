"""What the two ways in that have host code share: a host function, and a libwb `main`."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing
from functools import cached_property
from math import prod

from msgspec.structs import replace

from grader.cuda.compiler.artefacts import DeviceSide, HostSide, Kernel, Parameter
from grader.cuda.devices.interface import Device, Launch
from grader.cuda.runtime.dry_run import EmptyDevice
from grader.cuda.runtime.run import Transfers, run_host, run_in_turn
from grader.cuda.runtime.trace import Call, CallFunction, HostRun, RunMain
from grader.experiments.builds import Builds
from grader.experiments.edits import lines_given_to_student
from grader.experiments.entries.base import SubmissionRunner, without_template_arguments
from grader.experiments.evidence import (
    ComputedOn,
    Geometry,
    GpuRun,
    HostTrace,
    KernelRun,
    ProgramRun,
    SkipReason,
    StubRun,
)
from grader.experiments.host_runs.changed_inputs import where_computed
from grader.experiments.host_runs.host_result import HostResult
from grader.experiments.host_runs.loops import with_steady_place
from grader.experiments.host_runs.run_host_code import program_run_of
from grader.experiments.host_runs.stub_kernel import StubDevice
from grader.experiments.host_runs.without_libraries import Kinds
from grader.experiments.host_runs.wrapped_device import WrappedDevice
from grader.experiments.launching.binding import Binding
from grader.experiments.launching.find_binding import ObservedLaunch, candidate_bindings
from grader.experiments.launching.geometry import covering_grid, other_coverings
from grader.experiments.options import PLAIN, RunOptions
from grader.experiments.outcome import CallOutcome, LargeCall
from grader.experiments.products.compare import compare
from grader.experiments.products.dataflow import Dataflow
from grader.experiments.products.reference import Expected
from grader.records import Matrix, Place, Shape
from grader.rubric.inputs import TestInput, large_input
from grader.rubric.key_types import MAX_SIDE

_USUAL_BLOCK = (16, 16, 1)
_AMPLE_SHARED_BYTES = 32 * 1024
# These leave room for host code that checks its product, launches once a cell, or has a timing loop.
_BASE_SECONDS, _SECONDS_PER_TERM, _MOST_SECONDS = 2, 3e-8, 40
_BRIEF_SECONDS, _BRIEF_SECONDS_PER_BYTE = 0.1, 8e-9


class HostCodeRunner(SubmissionRunner):
    """Runs a submission whose own host code launches its kernel."""

    def __init__(self, builds: Builds) -> None:
        super().__init__(builds)
        self._bindings: dict[tuple[str, tuple[Parameter, ...]], Binding | None] = {}
        self._computed_on: dict[Shape, ComputedOn] = {}

    @abstractmethod
    def job(self, test_input: TestInput, options: RunOptions = PLAIN) -> AbstractContextManager[CallFunction | RunMain]:
        """Returns the runtime's job that hands this input to the student's code."""

    @abstractmethod
    def has_finished(self, run: HostRun) -> bool:
        """Returns whether the code got as far as handing over its output."""

    def host_seconds(self, shape: Shape, options: RunOptions) -> float:
        """Returns the CPU time that the host code may take for one product."""
        if options.brief or (self.builds.hangs and shape != self.shape):  # one full wait is enough
            return _BRIEF_SECONDS + sum(self.spec.byte_counts(shape).values()) * _BRIEF_SECONDS_PER_BYTE
        return min(_BASE_SECONDS + prod(shape) * _SECONDS_PER_TERM, _MOST_SECONDS)

    def run_program(self, test_input: TestInput, options: RunOptions = PLAIN) -> ProgramRun | SkipReason:
        """Runs the host code and its kernels on the CPU device."""
        host, build = self.builds.host(test_input.shape), self.builds.device(test_input.shape, options)
        if not host.can_run or build.ptx is None:
            return "does-not-compile"
        with self.cpu_device(test_input.shape, options) as device:
            result = self.run_host_code(device, test_input, options)
        return program_run_of(
            result,
            build.kernels,
            test_input,
            self.expected(test_input),
            lambda flow: self._test_dependence(test_input, flow),
            lambda kinds: self._run_without(kinds, test_input, options),
            options,
        )

    def _run_without(self, kinds: Kinds, test_input: TestInput, options: RunOptions) -> HostResult:
        with self.cpu_device(test_input.shape, options) as device:
            return self.run_host_code(WrappedDevice(device, hidden_from=kinds), test_input, options)

    def run_with_stub(self, test_input: TestInput) -> StubRun | None:
        """Runs the host code on a device whose kernels only leave markers."""
        if not self.builds.host(test_input.shape).can_run:
            return None
        stub, result = self._run_on_stub_device(test_input)
        return stub.record(result)

    def run_built(
        self, host: HostSide, kernels: DeviceSide, device: Device, test_input: TestInput
    ) -> tuple[Matrix | None, HostTrace | None]:
        with self.job(test_input) as job:
            run = run_host(host, kernels, device, job)
        return self._product_of(run, test_input), self._trace_of(run)

    def run_in_turn(
        self, host: HostSide, kernels: DeviceSide, device: Device, calls: Sequence[LargeCall], transfers: Transfers
    ) -> Iterator[CallOutcome]:
        """Runs the host code on each input. A `main` gets a process for each."""
        for together in [calls] if self.is_called_again else [[call] for call in calls]:
            with ExitStack() as stack:
                jobs = [stack.enter_context(self.job(*call)) for call in together]
                runs = stack.enter_context(closing(run_in_turn(host, kernels, device, jobs, transfers)))
                for run, call in zip(runs, together, strict=False):
                    yield self._outcome_of(run, call.test_input.shape)

    def _outcome_of(self, run: HostRun, shape: Shape) -> CallOutcome:
        trace = self._trace_of(run)
        on_host = {address: name for name, address in trace.host_addresses.items()}
        ends = [(call.copy.to, call.copy.source) for call in run.calls if call.copy]
        return CallOutcome(
            output=run.result if run.result_dims in (None, (shape[0], shape[2])) else None,
            launches=[(call.launch, call.report) for call in run.calls if call.launch and call.report],
            names={far: on_host[near] for pair in ends for near, far in (pair, pair[::-1]) if near in on_host},
            changed=tuple("MN"[index] for index in run.changed_buffers),
            trace=trace,
        )

    def run_on_gpu(self, gpu: Device, test_input: TestInput, expected: Expected) -> GpuRun:
        """Runs the host code with its kernels on a GPU."""
        result = self.run_host_code(gpu, test_input)
        faults = [report.fault.kind for _, report in result.finished_launches if report.fault]
        stopped_by = faults[0] if faults else "" if result.trace.finished else result.trace.ending.kind
        product = replace(compare(result.product, test_input, expected), cells=())
        return GpuRun(product, stopped_by)

    def planned_launches(self, shape: Shape) -> tuple[Launch, ...]:
        """Returns the launches of a dry run of the host code."""
        host, call = self.builds.host(shape), LargeCall(large_input(shape, self.spec), RunOptions(brief=True))
        if not host.can_run or not self.takes_large_inputs:
            return ()
        (outcome,) = self.run_in_turn(host, self.builds.device(shape), EmptyDevice(), [call], "none")
        calls = outcome.trace.launches if outcome.trace else []
        return tuple(call.launch for call in calls if call.launch and not call.error)

    def standard_geometries(self, shape: Shape, known: Geometry | None) -> list[Geometry]:
        """Returns one block for all of P, or the student's block on grids that cover P, as the rubric says."""
        rows, _, cols = shape
        is_one_block = self.code.standard_launch == "one-block"
        block = (cols, rows, 1) if is_one_block else known.block if known else _USUAL_BLOCK
        is_dynamic = any(kernel.uses_dynamic_shared for kernel in self.builds.device(self.shape).kernels)
        shared_bytes = max(_AMPLE_SHARED_BYTES, known.shared_bytes if known else 0) if is_dynamic else 0
        usual = Geometry(covering_grid(cols, rows, block), block, shared_bytes)
        return [usual] if is_one_block else [usual, *other_coverings(shape, usual, any_block=known is None)]

    def bind(self, kernel: Kernel) -> Binding | None:
        """Returns the binding that the student's own launch and names point to."""
        # A kernel's parameters mean the same at every size, so they are worked out once, at the assignment's.
        key = _signature(kernel)
        if key not in self._bindings:
            same = [each for each in self.builds.device(self.shape).kernels if _signature(each) == key]
            launched = [each for each in same if each.entry in self._observed_launches]
            self._bindings[key] = self._best_binding((launched or same)[0]) if same else None
        binding = self._bindings[key]
        return replace(binding, kernel=kernel) if binding else None

    def _best_binding(self, kernel: Kernel) -> Binding | None:
        """Returns the binding under which the kernel does best. Usually there is one candidate, and nothing to run."""
        observed = self._observed_launches.get(kernel.entry)
        is_square = self.code.square or bool(self.code.size_macro)
        candidates = candidate_bindings(kernel, observed, self.struct_fields, self.spec, is_square)
        if len(candidates) < 2:
            return next(iter(candidates), None)
        launch = observed.launch if observed else None
        known = Geometry(launch.grid, launch.block, launch.shared_bytes) if launch else None
        test_input = self.probe(self._telling_shape)
        runs: list[tuple[KernelRun, Binding]] = []
        for geometry in self.standard_geometries(test_input.shape, known):
            for candidate in candidates:
                run = self.launch(test_input, candidate, geometry)
                if run.product.pattern == "right" or run.endless:
                    return candidate
                runs.append((run, candidate))
        return max(runs, key=lambda pair: (not pair[0].fault, -pair[0].product.unwritten))[1]

    @cached_property
    def _observed_launches(self) -> dict[str, ObservedLaunch]:
        """What the student's host code passes to each kernel, by the kernel's name in the PTX."""
        if not self.builds.host(self.shape).can_run:
            return {}
        return self._telling_run[0].observed

    @cached_property
    def _telling_run(self) -> tuple[StubDevice, HostResult]:
        return self._run_on_stub_device(self.probe(self._telling_shape))

    @cached_property
    def _telling_shape(self) -> Shape:
        """A shape whose sides differ from one another and from likely constants, as far as the rubric allows."""
        if self.code.size_macro:
            return self.shape
        step, padding = self.code.multiple_of, self.code.padding
        tiles = (3, 5, 7) if 7 * step <= MAX_SIDE else (1, 2, 3)
        sides = (19, 23 + padding, 29 + 2 * padding) if step == 1 else [count * step for count in tiles]
        return (sides[0], sides[0], sides[0]) if self.code.square else (sides[0], sides[1], sides[2])

    def _test_dependence(self, test_input: TestInput, flow: Dataflow) -> ComputedOn:
        """Says where a right product comes from, by changing the device's inputs and running again.

        That is done once at the assignment's size, and once at any other where kernels load more than the inputs.
        """
        shape = test_input.shape
        if shape != self.shape and not flow.loaded_other_data:
            return self._computed_on.get(self.shape, "device")
        if shape not in self._computed_on:
            with self.cpu_device(shape) as device:
                self._computed_on[shape] = where_computed(self.run_host_code, device, test_input, self.code.tolerance)
        return self._computed_on[shape]

    def _run_on_stub_device(self, test_input: TestInput) -> tuple[StubDevice, HostResult]:
        with self.cpu_device(test_input.shape) as memory:
            stub = StubDevice(memory, test_input)
            return stub, self.run_host_code(stub, test_input, check_launches=False)

    def run_host_code(
        self, device: Device, test_input: TestInput, options: RunOptions = PLAIN, *, check_launches: bool = True
    ) -> HostResult:
        """Runs the host code once on this device. Without `check_launches`, no launch is refused."""
        host, build = self.builds.host(test_input.shape), self.builds.device(test_input.shape, options)
        self.builds.time_limit.check()
        with self.job(test_input) as job:
            run = run_host(host, build, device, job, check_launches=check_launches)
        return HostResult(run, self._trace_of(run), self._product_of(run, test_input))

    def _trace_of(self, run: HostRun) -> HostTrace:
        """Returns the part of a run that is the student's, and small enough to keep."""
        addresses = dict(zip("MN", run.buffer_addresses, strict=False)) | {"P": run.result_address}
        return HostTrace(
            ending=with_steady_place(run.ending, self.sources),
            calls=tuple(
                replace(call, report=None, place=self._students_line(call)) for call in run.calls if not call.by_driver
            ),
            allocations=tuple(each for each in run.allocations if not each.by_driver),
            early_accesses=run.early_accesses,
            host_addresses={name: address for name, address in addresses.items() if address},
            finished=self.has_finished(run),
            given_allocations=tuple(each for each in run.allocations if each.by_driver),
        )

    def _product_of(self, run: HostRun, test_input: TestInput) -> Matrix | None:
        rows, _, cols = test_input.shape
        return None if run.result is None else self.spec.p.decode(run.result, *(run.result_dims or (rows, cols)))

    def _students_line(self, call: Call) -> Place | None:
        """Returns where to show a call. One made by a helper of the starter's is shown where the helper was called."""
        return next((place for place in (call.place, *call.callers) if place not in self._given_lines), call.place)

    @cached_property
    def _given_lines(self) -> frozenset[Place]:
        return lines_given_to_student(self.sources, self.code.starter, self.code.editable)


def _signature(kernel: Kernel) -> tuple[str, tuple[Parameter, ...]]:
    return without_template_arguments(kernel.name), kernel.parameters
