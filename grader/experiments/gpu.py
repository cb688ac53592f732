"""The runs on a real GPU. It gets a program only once the CPU device has seen it end safely, or could not run it."""

import fcntl
from collections.abc import Iterator, Sequence
from math import prod

from msgspec.structs import replace

from grader.cuda.devices import open_device
from grader.cuda.devices.gpu import open_gpu
from grader.experiments.entries import SubmissionRunner
from grader.experiments.evidence import DemoRun, Geometry, GpuRun, GpuTiming, KernelRun, RunsAtSize
from grader.experiments.products.compare import compare
from grader.experiments.products.reference import download, expected_product, reference_launch, reference_ptx, upload
from grader.paths import cache_folder
from grader.records import DeviceKind
from grader.rubric.inputs import TestInput
from grader.rubric.matrices import MatmulSpec
from grader.rubric.schema import shape_of

_MOST_REPEATED_WORK = 8  # times the multiplications that the product needs
_FEWEST_WORKING_THREADS = 16


def confirm_on_gpu(runner: SubmissionRunner, demo: DemoRun, test_input: TestInput) -> DemoRun:
    """Runs a test input on the GPU too, if that is safe, and returns the demo with the GPU's output added."""
    run = demo.runs.as_submitted
    is_unsupported = run is not None and run.fault is not None and run.fault.kind == "unsupported"
    has_finished = demo.runs.own is None or demo.runs.own.trace.finished
    if run is None or not (is_unsupported or (run.safe and has_finished)):
        return demo
    return replace(demo, gpu=_run(runner, test_input)[0])


def time_large_sizes(
    runner: SubmissionRunner, main: RunsAtSize, demos: Sequence[DemoRun], device_kind: DeviceKind
) -> Iterator[GpuTiming]:
    """Times the kernel at each of the rubric's large sizes, if it was right and safe at the small ones."""
    run = main.as_submitted
    is_sound = all(demo.runs.as_submitted and demo.runs.as_submitted.flawless for demo in demos)
    for shape in map(shape_of, runner.code.large_sizes):
        if device_kind == "cpu":
            yield GpuTiming(shape, "needs-a-gpu")
        elif run is None or not run.flawless or not is_sound or _would_hold_the_gpu(run):
            yield GpuTiming(shape, "not-timed")
        else:
            yield _timing(runner, runner.probe(shape), run.kernel)


def _would_hold_the_gpu(run: KernelRun) -> bool:
    """Returns whether the threads share so little of the work that a large size would take minutes."""
    repeats_work = run.work.multiplies > _MOST_REPEATED_WORK * prod(run.shape)
    return repeats_work or run.work.counts.working_threads < _FEWEST_WORKING_THREADS


def _run(runner: SubmissionRunner, test_input: TestInput) -> tuple[GpuRun, Geometry | None]:
    expected = expected_product(test_input, runner.code.tolerance, "gpu")
    with open_device("gpu", runner.builds.device(test_input.shape).ptx or "") as gpu:
        return runner.run_on_gpu(gpu, test_input, expected)


def _timing(runner: SubmissionRunner, test_input: TestInput, kernel: str) -> GpuTiming:
    """Checks the product at a large size, and then times the student's kernel, the reference and cuBLAS."""
    shape = test_input.shape
    run, geometry = _run(runner, test_input)
    if run.stopped_by or run.product.pattern != "right":
        return GpuTiming(shape, "wrong-when-large")
    binding, expected = runner.binding(shape, kernel), expected_product(test_input, runner.code.tolerance, "gpu")
    student = cublas = None
    # Workers take turns, so that one student's large launch does not slow another's.
    with (cache_folder() / "timing.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not isinstance(binding, str) and geometry:
            with open_gpu(runner.builds.device(shape).ptx or "") as gpu:
                addresses = upload(gpu, test_input)
                launch = binding.launch(geometry, test_input, addresses)
                gpu.launch(launch)
                if compare(download(gpu, addresses, test_input), test_input, expected).pattern == "right":
                    student = gpu.time(launch)
        with open_gpu(reference_ptx(runner.spec)) as gpu:
            addresses = upload(gpu, test_input)
            reference = gpu.time(reference_launch(shape, addresses))
            if runner.spec.formats == MatmulSpec().formats:
                cublas = gpu.time_cublas(addresses["M"], addresses["N"], addresses["P"], shape)
    return GpuTiming(shape, "timed" if student else "right-but-not-timed", student, reference, cublas)
