"""Times the student's launches on a real GPU at the rubric's large sizes."""

from collections.abc import Iterator, Sequence
from math import prod

from msgspec.structs import replace

from grader.cuda.devices.gpu import GpuDevice, open_gpu
from grader.cuda.devices.gpu.turns import gpu_alone
from grader.cuda.devices.interface import Launch, LaunchReport
from grader.experiments.entries import SubmissionRunner
from grader.experiments.estimates import estimate_launches
from grader.experiments.evidence import GpuTiming, KernelRun, SizeEstimate
from grader.experiments.host_runs.without_libraries import PRODUCTS, Kinds
from grader.experiments.host_runs.wrapped_device import WrappedDevice
from grader.experiments.products.reference import (
    Expected,
    download,
    large_expected,
    reference_launch,
    reference_ptx,
    upload,
)
from grader.performance.records import OutsideModel
from grader.records import DeviceKind
from grader.rubric.inputs import TestInput, large_input
from grader.rubric.schema import shape_of

_MOST_REPEATED_WORK = 8  # times the multiplications that the product needs
_FEWEST_WORKING_THREADS = 16
_LONGEST_MILLISECONDS = 5000  # by the estimate; every other worker waits meanwhile
_STEADY_MILLISECONDS = 100  # one measurement of so long a time is enough
_COLD_FACTOR, _COLD_MILLISECONDS = 2, 0.5  # how much slower than the later ones the first launch may fairly be


class _TimingDevice(WrappedDevice):
    """Times each launch while no other worker uses the GPU. It skips repeats, and keeps memory for a replay."""

    def __init__(self, gpu: GpuDevice, hidden_from: Kinds = frozenset()) -> None:
        super().__init__(gpu, hidden_from)
        self.reports: dict[Launch, LaunchReport] = {}
        self.skipped_repeats = False

    def free(self, address: int) -> None:
        """Keeps the memory."""

    def launch(self, launch: Launch) -> LaunchReport:
        """Runs a launch, unless it has run before."""
        self.skipped_repeats |= launch in self.reports
        if launch not in self.reports:
            with gpu_alone():
                self.reports[launch] = self.device.launch(launch)
        return self.reports[launch]


def time_large_sizes(
    runner: SubmissionRunner, runs: Sequence[KernelRun | None], estimates: Sequence[SizeEstimate], device: DeviceKind
) -> Iterator[GpuTiming]:
    """Times the submission at each large size, if it was right and safe in all `runs`.

    The first of those is at the assignment's size. Which kernels deserve a time does not depend on the device.
    """
    is_sound = all(run and run.flawless for run in runs) and runs[0] is not None and not _wastes_the_gpu(runs[0])
    by_shape = {estimate.shape: estimate for estimate in estimates}
    for shape in map(shape_of, runner.code.large_sizes):
        if not is_sound or shape not in by_shape:
            yield GpuTiming(shape, "not-timed")
        elif device == "cpu":
            yield GpuTiming(shape, "needs-a-gpu")
        elif (time := by_shape[shape].time) and time.milliseconds > _LONGEST_MILLISECONDS:
            yield GpuTiming(shape, "too-slow")
        else:
            yield _timing(runner, large_input(shape, runner.spec), by_shape[shape])


def _wastes_the_gpu(run: KernelRun) -> bool:
    """Returns whether the threads share so little of the work that a large size would take minutes."""
    repeats_work = run.work.multiplies > _MOST_REPEATED_WORK * prod(run.shape)
    return repeats_work or run.work.counts.working_threads < _FEWEST_WORKING_THREADS


def _timing(runner: SubmissionRunner, test_input: TestInput, estimate: SizeEstimate) -> GpuTiming:
    """Times the reference and cuBLAS, and then checks and times the student's launches."""
    shape = test_input.shape
    expected, reference, cublas = _run_reference(test_input, runner.code.tolerance)
    with open_gpu(runner.builds.device(shape).ptx or "", for_timing=True) as gpu:
        device = _TimingDevice(gpu)
        run = runner.run_on_gpu(device, test_input, expected)
        if run.stopped_by or run.product.pattern != "right":
            failure = GpuTiming(shape, "stopped-when-large" if run.stopped_by else "wrong-when-large")
            return replace(failure, skipped_repeats=device.skipped_repeats)
        if uses_library := bool(PRODUCTS & device.library_kinds):
            # Its work would go untimed, so the run without it counts, unless a check against the library stops that.
            without = _TimingDevice(gpu, hidden_from=PRODUCTS)
            run = runner.run_on_gpu(without, test_input, expected)
            if not run.stopped_by and run.product.pattern != "right":
                return GpuTiming(shape, "no-launch")
            device = device if run.stopped_by else without
        is_suspect = uses_library or estimate.unknown == "no-launch"
        if is_suspect and _left_to_the_host(runner, list(device.reports), estimate):
            return GpuTiming(shape, "no-launch")
        student = checked = sum(report.milliseconds for report in device.reports.values())
        if checked < _STEADY_MILLISECONDS:
            with gpu_alone():
                repeated = sum(map(gpu.time, device.reports))
            # Only the first run's product was checked, and a kernel could find its work already done in the others.
            if not gpu.fault and checked < _COLD_FACTOR * repeated + _COLD_MILLISECONDS:
                student = repeated
    return GpuTiming(shape, "timed", student, reference, cublas) if student else GpuTiming(shape, "no-launch")


def _left_to_the_host(runner: SubmissionRunner, launches: Sequence[Launch], estimate: SizeEstimate) -> bool:
    """Returns whether the launches multiply too little to have made the product. The host's work would go untimed."""
    try:
        estimate_launches(runner, estimate.shape, launches, estimate.gpu)
    except OutsideModel as outside:
        return outside.reason == "no-launch"
    return False


def _run_reference(test_input: TestInput, tolerance: float) -> tuple[Expected, float, float | None]:
    """Returns the expected product, and the milliseconds of the reference kernel and of cuBLAS."""
    with open_gpu(reference_ptx(test_input.spec), for_timing=True) as gpu:
        addresses, cublas = upload(gpu, test_input), None
        launch = reference_launch(test_input.shape, addresses)
        gpu.launch(launch)
        expected = large_expected(download(gpu, addresses, test_input), test_input, tolerance)
        with gpu_alone():
            reference = gpu.time(launch)
            if (spec := test_input.spec).has_cublas_gemm:  # only the time is wanted, so any layout is read by rows
                types = spec.m.type, spec.p.type
                cublas = gpu.time_cublas(addresses["M"], addresses["N"], addresses["P"], test_input.shape, types)
    return expected, reference, cublas
