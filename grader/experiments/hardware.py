"""The runs on a real GPU. It gets a program only once the CPU device has seen it end safely, or could not run it."""

import fcntl
from collections.abc import Iterator

from msgspec.structs import replace

from grader.experiments.bench import SubmissionRunner
from grader.experiments.compare import compare
from grader.experiments.evidence import Demo, Geometry, GpuRun, KernelRun, RunsAtSize
from grader.experiments.expected import download, expected_product, open_device, reference_launch, reference_ptx, upload
from grader.experiments.hosted import product_of
from grader.paths import cache_folder
from grader.records import DeviceKind
from grader.result import Timing
from grader.rubric.inputs import TestInput, probe
from grader.rubric.schema import shape_of
from grader.wording import sentence


def confirmed_on_gpu(bench: SubmissionRunner, demo: Demo, problem: TestInput) -> Demo:
    trial = _trial(bench, demo.run)
    is_unsupported = trial is not None and trial.fault is not None and trial.fault.kind == "unsupported"
    has_finished = demo.run.own is None or demo.run.own.trace.finished
    if trial is None or not (is_unsupported or (trial.safe and has_finished)):
        return demo
    return replace(demo, gpu=_run(bench, problem, trial)[0])


def timings(bench: SubmissionRunner, main: RunsAtSize, demos: list[Demo], device: DeviceKind) -> Iterator[Timing]:
    trial = _trial(bench, main)
    is_sound = all((run := _trial(bench, demo.run)) and run.flawless for demo in demos)
    for shape in map(shape_of, bench.code.large_sizes):
        if device == "cpu":
            yield Timing(shape, sentence("advice.needs-a-gpu"))
        elif trial is None or not trial.flawless or not is_sound or _shares_little(trial):
            yield Timing(shape, sentence("advice.not-timed"))
        else:
            yield _timing(bench, probe(shape), trial)


def _trial(bench: SubmissionRunner, study: RunsAtSize) -> KernelRun | None:
    return study.standard if bench.code.entry == "kernel" else study.own.trial if study.own else None


def _shares_little(trial: KernelRun) -> bool:
    """A kernel whose threads each do much of the product would hold the GPU for minutes at a large size."""
    rows, inner, cols = trial.shape
    return trial.work.counts.multiplies > 8 * rows * inner * cols or trial.work.counts.working_threads < 16


def _run(bench: SubmissionRunner, problem: TestInput, trial: KernelRun) -> tuple[GpuRun, Geometry | None]:
    """Also gives the geometry of the launch, if there was just one."""
    program = bench.program(problem.shape)
    expected = expected_product(problem, bench.code.tolerance, "gpu")
    with open_device("gpu", program.code.ptx or "") as device:
        if bench.code.entry == "kernel" and (binding := bench.binding(program.code, trial.kernel)):
            geometry, addresses = bench.standard_geometry(problem.shape, None), upload(device, problem)
            fault = device.launch(binding.launch(geometry, problem.shape, addresses)).fault
            output = download(device, addresses[2], problem.shape)
            return GpuRun(compare(output, problem, expected), fault.kind if fault else ""), geometry
        run = program.run(device, problem)
    faults = [call.report.fault.kind for call in run.calls if call.report and call.report.fault]
    trouble = faults[0] if faults else "" if program.trace(run).finished else run.ending.kind
    launches = {call.launch for call in run.calls if call.launch}
    only = [Geometry(launch.grid, launch.block, launch.shared_bytes) for launch in launches if len(launches) == 1]
    return GpuRun(replace(compare(product_of(run, problem), problem, expected), cells=()), trouble), next(
        iter(only), None
    )


def _timing(bench: SubmissionRunner, problem: TestInput, trial: KernelRun) -> Timing:
    from grader.cuda.devices.gpu import open_gpu

    shape = problem.shape
    run, geometry = _run(bench, problem, trial)
    side = bench.device_side(shape)
    binding = bench.binding(side, trial.kernel)
    if run.trouble or run.product.pattern != "right":
        return Timing(shape, sentence("advice.wrong-when-large"))
    expected = expected_product(problem, bench.code.tolerance, "gpu")
    student = None
    # Workers take turns, so that one student's large launch does not slow another's.
    with (cache_folder() / "timing.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if binding and geometry:
            with open_gpu(side.ptx or "") as device:
                addresses = upload(device, problem)
                launch = binding.launch(geometry, shape, addresses)
                device.launch(launch)
                if compare(download(device, addresses[2], shape), problem, expected).pattern == "right":
                    student = device.time(launch)
        with open_gpu(reference_ptx()) as device:
            addresses = upload(device, problem)
            reference, cublas = device.time(reference_launch(shape, addresses)), device.time_cublas(*addresses, shape)
    operations = 2 * shape[0] * shape[1] * shape[2]
    rates = [
        round(operations / milliseconds / 1e6, 1) if milliseconds else None
        for milliseconds in (student, reference, cublas)
    ]
    return Timing(shape, "" if student else sentence("advice.right-but-not-timed"), *rates)
