"""Estimates the time of the student's launches at the rubric's large sizes, and that of our two kernels."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from math import prod
from pathlib import Path

import msgspec

from grader import performance
from grader.cache import fingerprint, made_once
from grader.cuda.devices.cpu import profiling
from grader.cuda.devices.interface import Launch
from grader.experiments.entries import SubmissionRunner
from grader.experiments.evidence import SizeEstimate
from grader.experiments.products.reference import UNUSED_ADDRESSES, reference_launch, reference_project
from grader.paths import REFERENCE, cache_folder
from grader.performance.estimator import Estimator
from grader.performance.gpu import GpuModel, gpu_model
from grader.performance.records import KernelTime, OutsideModel
from grader.records import Shape
from grader.rubric.matrices import MatmulSpec

_OUR_KERNELS = ("plain", "tiled")


def estimate_large_sizes(runner: SubmissionRunner, shapes: Iterable[Shape]) -> Iterator[SizeEstimate]:
    """Yields the estimate at each of these large sizes, or the reason why there is none."""
    for shape in shapes:
        gpu = gpu_model(runner.code.estimate_for)
        try:
            time = estimate_submission(runner, shape, gpu)
            ours = _times_of_our_kernels(runner.spec, shape, gpu)
            yield SizeEstimate(shape, gpu, time, ours["plain"], ours["tiled"])
        except OutsideModel as outside:
            yield SizeEstimate(shape, gpu, unknown=outside.reason, place=outside.place)
        except Exception:  # the grade stands without an estimate, whatever went wrong with it
            logging.getLogger(__name__).debug("no estimate at %s", shape, exc_info=True)
            yield SizeEstimate(shape, gpu, unknown="failed")


def estimate_submission(runner: SubmissionRunner, shape: Shape, gpu: GpuModel) -> KernelTime:
    """Returns the time of all the launches that a submission makes at this shape. Raises `OutsideModel`.

    A launch that is repeated with the same arguments, as in a timing loop, is counted once.
    """
    return estimate_launches(runner, shape, list(dict.fromkeys(runner.planned_launches(shape))), gpu)


def estimate_launches(runner: SubmissionRunner, shape: Shape, launches: Sequence[Launch], gpu: GpuModel) -> KernelTime:
    """Returns the time of these launches. Raises `OutsideModel`, also if they do too little for this shape."""
    estimator = Estimator(runner.builds.project, runner.builds.device(shape), gpu)
    time = estimator.launches(launches, sum(runner.spec.byte_counts(shape).values()))
    if 2 * time.multiplies < prod(shape):  # Winograd's and Strassen's methods need fewer than all
        raise OutsideModel("no-launch")
    return time


def _times_of_our_kernels(spec: MatmulSpec, shape: Shape, gpu: GpuModel) -> dict[str, KernelTime]:
    """Returns the times of the plain kernel and the reference. They are kept on disk, so `check` need not wait."""

    def make(folder: Path) -> None:
        times = {}
        for name in _OUR_KERNELS:
            with reference_project(spec, name) as project:
                launch = reference_launch(shape, UNUSED_ADDRESSES, name)
                times[name] = Estimator(project, project.device(), gpu).launch(launch, data_bytes)
        (folder / "times.json").write_bytes(msgspec.json.encode(times))

    data_bytes = sum(spec.byte_counts(shape).values())
    sources = [REFERENCE / f"{name}_kernel.cu" for name in _OUR_KERNELS]
    sources += [path for package in (performance, profiling) for path in Path(package.__path__[0]).glob("*.py")]
    folder = made_once(cache_folder() / "estimates" / fingerprint((spec, shape, gpu), sources), make)
    return msgspec.json.decode((folder / "times.json").read_bytes(), type=dict[str, KernelTime])
