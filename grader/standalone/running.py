"""Builds a program, runs its `main` on the right device, and says what was seen."""

import os
import re
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path, PurePosixPath

from msgspec import Struct
from msgspec.structs import replace

from grader import sandbox
from grader.cores import core_count
from grader.cuda.compiler import Project
from grader.cuda.compiler.artefacts import DeviceSide, HostSide
from grader.cuda.devices.interface import Launch, LaunchReport
from grader.cuda.python.messages import PythonProgram
from grader.cuda.python.modules import PythonHost, module_project, with_assembler_job
from grader.cuda.runtime.timing import NOMINAL_MILLISECONDS, nominal_time
from grader.cuda.runtime.trace import HostRun, RunMain
from grader.notebook_cells import cell_at
from grader.performance.estimator import Estimator
from grader.performance.gpu import gpu_model
from grader.records import DeviceKind
from grader.result import Finding
from grader.standalone.devices import KernelProgress, device_notes, kind_at_end, program_device
from grader.standalone.event_timer import EstimatingTimer
from grader.standalone.findings import RunFindings
from grader.standalone.sources import SourceSet
from grader.standalone.watching import RunWatcher
from grader.text import decoded
from grader.wording import sentence

DID_NOT_COMPILE = 1
_MOST_OPENMP_THREADS = 64
_NUMBER = re.compile(r"-?\d{1,9}(\.\d{1,9})?")
_HOST_TIMER = re.compile(
    r"\b(chrono|clock_gettime|gettimeofday|omp_get_wtime|wbTime_stop|(sdk|cut)GetTimerValue|import time|timeit)\b"
)
_EVENTS = re.compile(r"cudaEvent|\b[eE]vent\(|\bbenchmark\b")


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
    on_finding: Callable[[Finding], None] = lambda _: None  # is given each as soon as it is known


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
    is_unpacked = sources.units[0].endswith(".py") and not sources.root  # Python needs its files on disk
    added = {name: text for name, text in sources.files.items() if is_unpacked and not cell_at(name)}
    if added and all(_holds(options.folder / name, text) for name, text in added.items()):
        sources, added = replace(sources, root=options.folder.resolve()), {}
    is_refused = options.interactive and not sandbox.can_work_in(options.folder)
    if added or is_refused:
        return _run_in_copy(sources, options, added, is_refused)
    return _build_and_run(sources, options)


def _holds(path: Path, text: str) -> bool:
    return path.is_file() and not path.is_symlink() and decoded(path.read_bytes()) == text


def _run_in_copy(sources: SourceSet, options: ProgramOptions, added: dict[str, str], is_refused: bool) -> ProgramResult:
    from grader.standalone.rehearsal import from_elsewhere
    from grader.standalone.working_copy import MOST_ENTRIES, MOST_MEGABYTES, working_copy

    folder = options.folder.resolve()
    arguments = tuple(from_elsewhere(argument, folder) for argument in options.arguments)
    with working_copy(folder, added) as copy:
        if added:
            sources = replace(sources, root=copy)
        elif sources.root and sources.root.is_relative_to(folder):
            sources = replace(sources, root=copy / sources.root.relative_to(folder))
        result = _build_and_run(sources, replace(options, folder=copy, arguments=arguments))
    note = sentence("run.in-a-copy", is_refused=is_refused, entries=MOST_ENTRIES, megabytes=MOST_MEGABYTES)
    may_matter = is_refused or (options.interactive and result.status)
    return replace(result, notes=(*result.notes, note)) if may_matter else result


def _build_and_run(sources: SourceSet, options: ProgramOptions) -> ProgramResult:
    with ExitStack() as stack:
        findings, job = RunFindings(options.on_finding), _job(sources, options)
        if sources.units[0].endswith(".py"):
            project = stack.enter_context(module_project())
            program = PythonProgram(sources.files, sources.units, str(sources.root or ""))
            host, code = HostSide(None, python=PythonHost(program, project)), DeviceSide("")
        else:
            project = stack.enter_context(_project_of(sources))
            host = project.host()
            host, code = sources.without_borrowed_errors(host, project.device(host))
        findings.add_build(host, code)
        if not host.can_run or code.ptx is None:
            return ProgramResult(DID_NOT_COMPILE, "", findings.all)
        gpu, uses_events = gpu_model(), any(map(_EVENTS.search, sources.files.values()))
        timer = EstimatingTimer(Estimator(project, code, gpu))

        names: dict[str, str] = {}  # of the kernels that are loaded as the program runs, by their entries

        def on_progress(progress: KernelProgress) -> None:
            options.on_progress(replace(progress, kernel=names.get(progress.kernel, progress.kernel)))

        def on_load(modules: DeviceSide) -> None:
            names.update({kernel.entry: kernel.name for kernel in modules.kernels})
            timer.estimator = Estimator(project, with_assembler_job(modules), gpu)

        def launch_timer(launch: Launch, report: LaunchReport) -> float:
            return report.milliseconds or (timer if uses_events else nominal_time)(launch, report)

        with program_device(code, options.device, job.interactive, on_progress, findings.add_launch) as device:
            run = RunWatcher(sources, code, device, job, findings).run(host, launch_timer, on_load)
    kind = kind_at_end(device)
    notes = device_notes(options.device, kind, run)
    if _may_print_times(run, sources):
        unknown = [kernel.name for kernel in (run.modules or code).kernels if kernel.entry in timer.unknown]
        facts = {"milliseconds": NOMINAL_MILLISECONDS, "gpu": gpu.name, "unknown": unknown}
        libraries = run.modules and any(call.kind == "multiply" for call in run.calls)  # Python's
        notes.append(sentence(f"run.times-on-{kind}", libraries=libraries, **facts))
    return ProgramResult(run.ending.status, run.output, findings.all, tuple(notes))


def _project_of(sources: SourceSet) -> Project:
    return Project(
        sources.files,
        sources.units,
        defines=sources.defines,
        include_paths=sources.include_paths,
        starter=sources.starter,
        host_options=sources.host_options,
    )


def _job(sources: SourceSet, options: ProgramOptions) -> RunMain:
    job = RunMain(options.arguments, options.folder, program_name=f"./{PurePosixPath(sources.units[0]).stem}")
    if not options.interactive:
        return job
    return replace(job, interactive=True, readable=_named_files(job), variables=_variables(sources))


def _variables(sources: SourceSet) -> dict[str, str]:
    """Returns the person's environment variables that the program names. Only numbers pass, so no secret does."""
    names = {name for text in sources.files.values() for name in re.findall(r'"(\w+)"', text)}
    threads = {"OMP_NUM_THREADS": str(min(core_count(), _MOST_OPENMP_THREADS))} if sources.host_options.openmp else {}
    return threads | {name: os.environ[name] for name in names | {*threads} if _NUMBER.fullmatch(os.getenv(name, ""))}


def _named_files(job: RunMain) -> tuple[Path, ...]:
    """Returns the files that the arguments name, as `FILE`, `--option=FILE` or libwb's `FILE,FILE`."""
    names = {name for each in job.arguments for name in (each, each.partition("=")[2], *each.split(","))}
    # Path.is_file raises for an argument that is too long to be a name.
    return tuple(job.folder / name for name in sorted(names) if os.path.isfile(job.folder / name))  # noqa: PTH113


def _may_print_times(run: HostRun, sources: SourceSet) -> bool:
    has_events = any(call.name == "cudaEventElapsedTime" for call in run.calls)
    has_launch = any(call.report and not call.report.fault for call in run.calls)
    return has_events or (has_launch and any(map(_HOST_TIMER.search, sources.files.values())))
