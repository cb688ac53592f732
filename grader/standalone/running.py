"""Builds a program, runs its `main` on the right device, and says what was seen."""

import os
import re
from collections.abc import Callable
from pathlib import Path, PurePosixPath

from msgspec import Struct
from msgspec.structs import replace

from grader.cuda.compiler import Project
from grader.cuda.compiler.artefacts import DeviceSide, HostSide
from grader.cuda.devices import DEFAULT_STEPS, open_device
from grader.cuda.devices.gpu import GpuError
from grader.cuda.devices.interface import Launch
from grader.cuda.runtime import run_host
from grader.cuda.runtime.launch_cache import LaunchCache
from grader.cuda.runtime.timing import NOMINAL_MILLISECONDS, LaunchTimer, nominal_time
from grader.cuda.runtime.trace import HostRun, RunMain
from grader.errors import UsageError
from grader.performance.estimator import Estimator
from grader.performance.gpu import gpu_model
from grader.records import DeviceKind
from grader.result import Finding
from grader.standalone.event_timer import EstimatingTimer
from grader.standalone.findings import findings_of
from grader.standalone.rehearsal import is_fit_for_gpu, rehearsal_of
from grader.standalone.sources import SourceSet
from grader.wording import sentence

DID_NOT_COMPILE = 1
_INTERACTIVE_STEPS = 10 * DEFAULT_STEPS  # a person may try large sizes, sees progress, and can press Ctrl-C
_HOST_TIMER = re.compile(r"\b(chrono|clock_gettime|gettimeofday|omp_get_wtime|wbTime_stop|(sdk|cut)GetTimerValue)\b")


class KernelProgress(Struct, frozen=True):
    """How far the CPU device has got with a launch."""

    kernel: str
    launch: int  # 1 for the first that was not skipped as a repeat
    blocks_done: int
    blocks: int


class ProgramOptions(Struct, frozen=True):
    """How to run a program.

    By default, the run is safe to offer to a stranger: it has no input, its output is captured, its time is limited,
    and it can reach no file outside `folder`. An `interactive` run is for a person's own program on their own
    terminal. It has no time limit, and may read the files that its arguments name, wherever they are.
    """

    folder: Path  # its working folder, where it may read and write
    arguments: tuple[str, ...] = ()
    device: DeviceKind = "cpu"
    interactive: bool = False
    on_progress: Callable[[KernelProgress], None] = lambda _: None


class ProgramResult(Struct, frozen=True):
    """What came of building and running a program."""

    status: int  # as a shell would give it
    output: str  # the first MiB of stdout and stderr together; escape it before showing it
    findings: tuple[Finding, ...]
    notes: tuple[str, ...] = ()  # sentences about how it was run

    @property
    def has_hazard(self) -> bool:
        """Whether the program did something that may go wrong on a GPU. A leak, or what we lack, does not count."""
        return any(finding.severity == "error" and finding.code != "leak" for finding in self.findings)


def run_program(sources: SourceSet, options: ProgramOptions) -> ProgramResult:
    """Builds the sources and runs their `main`, in the sandbox."""
    with Project(
        sources.files,
        sources.units,
        defines=sources.defines,
        include_paths=sources.include_paths,
        starter=sources.starter,
    ) as project:
        host = project.host()
        code = project.device(host)
        if host.library is None or code.ptx is None:
            return ProgramResult(DID_NOT_COMPILE, "", findings_of(host, code, None))
        gpu, uses_events = gpu_model(), any("cudaEvent" in text for text in sources.files.values())
        timer = EstimatingTimer(Estimator(project, code, gpu))
        job = _job(sources, options)
        run, device = _run_on_best_device(host, code, job, options, timer if uses_events else nominal_time)
    notes = [sentence("run.stayed-on-cpu")] if device != options.device else []
    if _may_print_times(run, sources):
        unknown = [kernel.name for kernel in code.kernels if kernel.entry in timer.unknown]
        facts = {"milliseconds": NOMINAL_MILLISECONDS, "gpu": gpu.name, "unknown": unknown}
        notes.append(sentence(f"run.times-on-{device}", **facts))
    return ProgramResult(run.ending.status, run.output, findings_of(host, code, run), tuple(notes))


def _job(sources: SourceSet, options: ProgramOptions) -> RunMain:
    job = RunMain(options.arguments, options.folder, program_name=f"./{PurePosixPath(sources.units[0]).stem}")
    return replace(job, interactive=True, readable=_named_files(job)) if options.interactive else job


def _named_files(job: RunMain) -> tuple[Path, ...]:
    """Returns the files that the arguments name, as `FILE`, `--option=FILE` or libwb's `FILE,FILE`."""
    names = {name for each in job.arguments for name in (each, each.partition("=")[2], *each.split(","))}
    # Path.is_file raises for an argument that is too long to be a name.
    return tuple(job.folder / name for name in sorted(names) if os.path.isfile(job.folder / name))  # noqa: PTH113


def _run_on_best_device(
    host: HostSide, code: DeviceSide, job: RunMain, options: ProgramOptions, timer: LaunchTimer
) -> tuple[HostRun, DeviceKind]:
    """Runs on the GPU if that was asked for and a rehearsal finds the program safe. Also returns where it ran."""
    if options.device == "gpu":
        with rehearsal_of(job) as rehearsal:
            is_safe = is_fit_for_gpu(_run_on_cpu(host, code, rehearsal, options, nominal_time))
        if is_safe:
            return _run_on_gpu(host, code, job), "gpu"
    return _run_on_cpu(host, code, job, options, timer), "cpu"


def _run_on_cpu(host: HostSide, code: DeviceSide, job: RunMain, options: ProgramOptions, timer: LaunchTimer) -> HostRun:
    names = {kernel.entry: kernel.name for kernel in code.kernels}
    started: list[str] = []

    def on_launch(launch: Launch) -> None:
        started.append(names.get(launch.entry, launch.entry))

    def on_progress(blocks_done: int, blocks: int) -> None:
        options.on_progress(KernelProgress(started[-1], len(started), blocks_done, blocks))

    ptx, steps = code.ptx or "", _INTERACTIVE_STEPS if options.interactive else DEFAULT_STEPS
    with open_device("cpu", ptx, steps, patient=job.interactive, on_progress=on_progress) as device:
        return run_host(host, code, LaunchCache(device, ptx, on_launch), job, launch_timer=timer)


def _run_on_gpu(host: HostSide, code: DeviceSide, job: RunMain) -> HostRun:
    try:
        with open_device("gpu", code.ptx or "", for_timing=True) as device:
            return run_host(host, code, device, job, launch_timer=lambda _, report: report.milliseconds)
    except GpuError as error:
        raise UsageError(f"the GPU failed: {error}. `--device cpu` does not need it.") from None


def _may_print_times(run: HostRun, sources: SourceSet) -> bool:
    has_events = any(call.name == "cudaEventElapsedTime" for call in run.calls)
    has_launch = any(call.report and not call.report.fault for call in run.calls)
    return has_events or (has_launch and any(map(_HOST_TIMER.search, sources.files.values())))
