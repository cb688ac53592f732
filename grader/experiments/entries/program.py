"""The way in for `entry: program`: the student's `main` shows how its kernel is launched, and we vary the sizes."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack
from functools import partial
from math import prod
from typing import Self

from msgspec.structs import replace

from grader.cuda.compiler.artefacts import DeviceSide, HostSide, Kernel
from grader.cuda.compiler.source.integers import integer_constants
from grader.cuda.devices.interface import Device
from grader.cuda.runtime.run import Transfers
from grader.cuda.runtime.trace import Ending, RunMain
from grader.experiments.builds import ProgramBuilds
from grader.experiments.entries.launching import LaunchingRunner
from grader.experiments.evidence import Comparison, Geometry, GpuRun, HostTrace, OwnLaunch, ProgramRun, SkipReason
from grader.experiments.host_runs.without_libraries import PRODUCTS, with_needed_calls
from grader.experiments.launching.binding import Binding
from grader.experiments.launching.geometry import is_valid
from grader.experiments.options import PLAIN, RunOptions
from grader.experiments.outcome import CallOutcome, LargeCall
from grader.experiments.products.reference import UNUSED_ADDRESSES, Expected
from grader.experiments.programs import main_run
from grader.experiments.programs.choice import ReadKernel, choose_kernel, never_launched, try_reading
from grader.experiments.programs.facts import own_launch_of, trace_of
from grader.experiments.programs.grids import USUAL_RULE
from grader.experiments.programs.main_run import Invocation, SeenMain, Watching
from grader.experiments.programs.other_sizes import OtherSizes, Trial
from grader.experiments.programs.readings import ReadBinding, bound
from grader.experiments.programs.resizing import Resizing, side_settings
from grader.experiments.programs.sighting import Sighting
from grader.experiments.programs.true_run import PlacedDoubt, doubt_of_true_run
from grader.records import Matrix, Place, Shape
from grader.rubric.inputs import TestInput
from grader.rubric.sizes import ShapeRange, shape_range

_AS_IT_IS = Resizing()
_MOST_SKIPPED_LOOPS, _MOST_SLOW_STARTS = 4, 3
_RESIZED_SECONDS = 1.1  # of CPU time, for a `main` with our sizes
# How often the search for the line to change may run an edited `main`. One with a large product may take a second.
_RERUN_TERMS, _FEWEST_RERUNS, _MOST_RERUNS = 2**32, 24, 150
_CALLS_PER_RERUN, _RERUNS_PER_TIMEOUT = 500, 50  # what a run counts for, if it is a long one


class ProgramRunner(LaunchingRunner):
    """Runs `main` once, and from then on launches its kernel as that run suggests.

    The own run is a launch that follows the student's, mistakes included. The standard run is the one that suits the
    kernel best. Both are on our memory.
    """

    builds: ProgramBuilds

    def __init__(self, builds: ProgramBuilds, slow_loops: Sequence[Place] = ()) -> None:
        super().__init__(builds)
        self.watching = Watching(integer_constants(self.sources), self.spec)
        self._slow_loops = list(slow_loops)  # which are left out of every run of `main`
        host, kernels = self.builds.host(self.shape), self.builds.device(self.shape)
        self.seen = self.see_main(host, kernels) if host.library and kernels.ptx is not None else None
        self.read: ReadKernel | None = None
        mistaken = None  # the run at other sizes that shows a mistake in the launch
        if self.seen:
            trials: dict[str, Trial | None] = {}

            def explored(read: ReadKernel) -> ReadKernel:
                assert self.seen
                read, trials[read.sighting.kernel.name] = self.at_other_sizes(self.seen, read)
                return read

            self.read, rivals = choose_kernel(self.seen, self.builds, self.code, explored)
            if self.read:
                groups = side_settings(self.sources, Invocation(), self.read, self.read.sighting.shape)
                self.side_names = [str(name) for group in groups[:1] for name, _ in group]
                mistaken = trials[self.read.sighting.kernel.name]
            self.own_launch = own_launch_of(self.seen, self.read, rivals, self.code, bool(kernels.kernels))
        elif kernels.ptx is not None:  # only the host code fails to build
            self.read = next(never_launched(self.builds, self.code), None)
        self._resizing = mistaken.resizing if mistaken else _AS_IT_IS
        self.builds.as_rerun = partial(_as_run, resizing=self._resizing, slow_loops=self._slow_loops)
        if self.read:
            self.spec, self.builds.constants_at = self.read.sighting.spec, self.read.readings.best.constants_at
            types = {"m": self.spec.m.type, "n": self.spec.n.type, "p": self.spec.p.type}
            self.code = replace(self.code, type=types, precision=self.spec.lower_precision)
            self._rerun_launch = (mistaken and mistaken.sighting) or self.read.sighting
            self._reruns = min(max(_FEWEST_RERUNS, _RERUN_TERMS // prod(self._rerun_launch.shape)), _MOST_RERUNS)

    def for_sources(self, sources: Mapping[str, str], cleanup: ExitStack) -> Self:
        code = self.code
        if self.read and not code.kernel_number:  # or mending the graded kernel could make another the graded one
            code = replace(code, kernel=self.read.sighting.kernel.name.partition("<")[0])
        return type(self)(ProgramBuilds(sources, code, self.defines, cleanup), self._slow_loops)

    @property
    def real_shapes(self) -> ShapeRange | None:
        """The rubric's shapes, even if the kernel must be built for each."""
        return shape_range(self.code)

    def job(self, invocation: Invocation) -> AbstractContextManager[RunMain]:
        """Returns the runtime's job that starts `main` in this way."""
        return main_run.job_in_scratch_folder(invocation)

    def see_main(self, host: HostSide, kernels: DeviceSide) -> SeenMain | None:
        """Starts `main` in each way in turn, until it gets to a launch that we can trust."""
        tried: list[SeenMain] = []
        for invocation in main_run.invocations(self.code):
            if (seen := self._run_main(invocation, _AS_IT_IS, self.watching.is_wanted)) is None:
                break
            tried.append(seen := seen.compared_with(tried))
            if seen.fits_its_guesses and not seen.wants_larger_guesses:
                return seen
            is_stuck = not seen.launches and seen.run.ending.kind in ("timed-out", "flooded", "no-main")
            if is_stuck or sum(each.ran_out_of_time for each in tried) >= _MOST_SLOW_STARTS:
                break
        return max(
            tried, key=lambda each: (each.fits_its_guesses, bool(each.launches), bool(each.run.calls)), default=None
        )

    def at_other_sizes(self, seen: SeenMain, read: ReadKernel) -> tuple[ReadKernel, Trial | None]:
        """Adds the mistakes and doubts that `main` shows at other sizes. Also returns a run that shows a mistake."""
        if not read.seen or not read.readings.is_confirmed:
            return read, None
        run, run_truly = partial(self._run_main, seen.invocation), partial(self._run_truly, seen.invocation)
        runs = OtherSizes(self.sources, seen, read, self.code, run, run_truly)
        return runs.explore(partial(try_reading, self.builds, self.code))

    def _run_truly(self, invocation: Invocation, resizing: Resizing, sighting: Sighting) -> PlacedDoubt:
        host, kernels = self.builds.of_version(resizing.applied(self.sources))  # a slow loop may fill the inputs
        job = partial(self.job, resizing.started(invocation))
        return doubt_of_true_run(host, kernels, job, sighting) if host.library else ("untried", None)

    def _run_main(
        self, invocation: Invocation, resizing: Resizing, is_wanted: Callable[[Sighting], bool]
    ) -> SeenMain | None:
        """Runs `main` at its own sizes or others, less any loop that is too slow. Returns None if it does not build."""
        seen, watching = None, replace(self.watching, is_wanted=is_wanted)
        if resizing.lengths:
            constants = integer_constants(resizing.applied(self.sources))
            watching = replace(watching, constants=constants, cpu_seconds=_RESIZED_SECONDS)
        while True:
            host, kernels = self.builds.of_version(sources := _as_run(self.sources, resizing, self._slow_loops))
            if host.library is None or kernels.ptx is None:
                return seen
            before, seen = seen, self.watch(host, kernels, resizing.started(invocation), watching)
            if before and not before.kernel_names <= seen.kernel_names:  # that loop held a launch
                self._slow_loops.pop()
                return before
            if len(self._slow_loops) >= _MOST_SKIPPED_LOOPS or not (loop := seen.slow_loop(sources)):
                return seen
            self._slow_loops.append(loop)

    def watch(self, host: HostSide, kernels: DeviceSide, invocation: Invocation, watching: Watching) -> SeenMain:
        """Runs a build of `main` once."""
        self.builds.time_limit.check()
        return main_run.watch_main(host, kernels, self.job(invocation), invocation, watching)

    def run_program(self, test_input: TestInput, options: RunOptions = PLAIN) -> ProgramRun | SkipReason:
        """Launches the kernel as the student's `main` would at this size."""
        if not self.seen or not self.own_launch or self.builds.device(test_input.shape, options).ptx is None:
            return "does-not-compile"
        own = self._as_submitted(self.builds.device(test_input.shape, options))
        trace = self._trace(self.seen, own, test_input)
        if self.own_launch.by_library:
            trace = with_needed_calls(replace(trace, ending=Ending("returned"), finished=True), PRODUCTS)
            return ProgramRun(trace, "", Comparison("absent"), "host", None)
        if own is None or any(call.error for call in trace.launches):
            return ProgramRun(trace, "", Comparison("absent"), None, None)
        run = self.launch(test_input, own, own.reading.geometry_at(test_input.shape), options)
        returned = run.product if self.own_launch.moves_its_data else Comparison("absent")
        return ProgramRun(trace, "", returned, "device" if returned.pattern == "right" else None, run)

    def run_built(
        self, host: HostSide, kernels: DeviceSide, device: Device, test_input: TestInput
    ) -> tuple[Matrix | None, HostTrace | None]:
        """Launches the kernel of any build. Edited host code is run again, if a fault of the host's is being sought."""
        seen, read, facts = self.seen, self.read, self.own_launch
        if not seen or not read or not facts:
            return None, None
        own = read.readings.own
        if host is not self.builds.host(self.shape) and self._may_cure_host_code(read, facts):
            seen = self._rerun(host, kernels, seen, device)
            if (launch := next((each for each in read.launches_in(seen) if self._is_rerun(each[1])), None)) is None:
                return None, None
            again = read.with_launch(*launch)
            own, facts = again.readings.own, own_launch_of(seen, again, (), self.code, True)
        binding = bound(own, kernels)
        trace = self._trace(seen, binding, test_input)
        if binding is None or any(call.error for call in trace.launches):
            return None, replace(trace, finished=False)
        product = self.launch_once(device, binding, own.geometry_at(test_input.shape), test_input)[0]
        return product if facts.moves_its_data else None, trace

    def _rerun(self, host: HostSide, kernels: DeviceSide, first: SeenMain, device: Device) -> SeenMain:
        """Runs an edited `main`, and no further than its result if the first run did not end either."""
        watching = replace(self.watching, real=device)
        watching = replace(watching, is_wanted=self._is_rerun) if first.was_stopped else watching
        seen = self.watch(host, kernels, self._resizing.started(first.invocation), watching)
        self._reruns -= 1 + len(seen.run.calls) // _CALLS_PER_RERUN + _RERUNS_PER_TIMEOUT * seen.ran_out_of_time
        return seen

    def _is_rerun(self, sighting: Sighting) -> bool:
        is_same_size = self.builds.vary_with_size or sighting.shape == self._rerun_launch.shape
        return sighting.kernel.name == self._rerun_launch.kernel.name and is_same_size

    def _may_cure_host_code(self, read: ReadKernel, facts: OwnLaunch) -> bool:
        assert self.seen
        has_failed = any(call.error for call in self.seen.run.calls)
        is_suspect = has_failed or not facts.moves_its_data or read.readings.own != read.readings.best
        return is_suspect and self._reruns > 0

    def run_in_turn(
        self, host: HostSide, kernels: DeviceSide, device: Device, calls: Sequence[LargeCall], transfers: Transfers
    ) -> Iterator[CallOutcome]:
        """Launches the kernel on each input, as the student's `main` would."""
        assert self.seen, "only a program that has been built is run at real sizes"
        for call in calls:
            trace = self._trace(self.seen, self._as_submitted(kernels), call.test_input)
            is_dry = transfers == "none"
            outcomes = () if is_dry else super().run_in_turn(host, kernels, device, [call], transfers)
            yield replace(next(iter(outcomes), CallOutcome(None, [], {})), trace=trace)

    def run_on_gpu(self, gpu: Device, test_input: TestInput, expected: Expected) -> GpuRun:
        """Launches the kernel on a GPU. There too, a program that does not move its data has no output."""
        run = super().run_on_gpu(gpu, test_input, expected)
        return run if self.own_launch and self.own_launch.moves_its_data else GpuRun(Comparison("absent"))

    def as_submitted(self, kernels: DeviceSide, shape: Shape) -> tuple[Binding, Geometry] | None:
        """Returns the launch that follows the student's own."""
        own = self._as_submitted(kernels)
        return (own, own.reading.geometry_at(shape)) if own else None

    def standard_geometries(self, shape: Shape, known: Geometry | None) -> list[Geometry]:
        """Returns the launch that suits the kernel or, where a GPU would refuse that, the usual one."""
        if self.read is None:
            return []
        best = self.read.readings.best
        return list(filter(is_valid, (best.geometry_at(shape), USUAL_RULE.at(shape, best.shared_bytes))))[:1]

    def binding(self, shape: Shape, launched: str | None, options: RunOptions = PLAIN) -> Binding | SkipReason:
        """Returns the binding that suits the kernel that `main` was seen to multiply with."""
        build = self.builds.device(shape, options)
        if build.ptx is None or not build.kernels:
            return "no-kernel" if build.ptx is not None else "does-not-compile"
        return (self.read and bound(self.read.readings.best, build)) or (
            "unknown-parameters" if self.seen else "does-not-compile"
        )

    def bind(self, kernel: Kernel) -> None:
        """Binds no other kernel."""

    def _as_submitted(self, kernels: DeviceSide) -> ReadBinding | None:
        return bound(self.read.readings.own, kernels) if self.read and self.read.seen else None

    def _trace(self, seen: SeenMain, own: ReadBinding | None, test_input: TestInput) -> HostTrace:
        """Returns the calls of `main`, with its launch as it would be at this size."""
        if own is None:
            return trace_of(seen, None, None)
        launch = own.launch(own.reading.geometry_at(test_input.shape), test_input, UNUSED_ADDRESSES)
        return trace_of(seen, own.reading.sighting, launch)


def _as_run(sources: Mapping[str, str], resizing: Resizing, slow_loops: Sequence[Place]) -> Mapping[str, str]:
    """Returns the sources as `main` is run. It is no method, since the builds keep it and would keep their runner."""
    return main_run.without_loops(resizing.applied(sources) if resizing.lengths else sources, slow_loops)
