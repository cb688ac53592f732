"""Runs the code once at a shape, as grading does, and keeps what it takes to make its launches again."""

from typing import NamedTuple

from grader.checks.assessment import Findings
from grader.checks.findings.host import failed_calls
from grader.cuda.devices.interface import Device, Launch, LaunchReport
from grader.experiments.entries import SubmissionRunner
from grader.experiments.evidence import HostTrace, KernelRun
from grader.experiments.host_runs.host_result import pointers_in
from grader.experiments.options import RunOptions
from grader.experiments.products.compare import compare
from grader.experiments.products.reference import download, exact_expected
from grader.experiments.runs_at_size import no_runs, standard_run
from grader.records import Matrix, Shape
from grader.repair.recording import RecordingDevice
from grader.rubric.inputs import TestInput
from grader.stepping.cells import CellOutcomes, cell_outcomes


class SurveyDevice(RecordingDevice):
    """Also remembers the program, the memory that each launch could reach, and what the host copied back."""

    def __init__(self, device: Device, ptx: str) -> None:
        super().__init__(device)
        self.ptx = ptx
        self.sizes_at: list[dict[int, int]] = []
        # The address and size of each read. The sums of `read_bytes` would take a pitched P, read by rows, as plain.
        self.fetched: set[tuple[int, int]] = set()

    def load(self, ptx: str) -> None:
        self.ptx = ptx
        super().load(ptx)

    def read(self, address: int, size: int) -> bytes:
        self.fetched |= {(address, size)} if self.launches else set()
        return super().read(address, size)

    def launch(self, launch: Launch) -> LaunchReport:
        self.sizes_at.append(dict(self.sizes))
        return super().launch(launch)

    def replay_before(self, number: int, device: Device) -> None:
        """Repeats on a fresh device all that came before this launch."""
        for position, calls in enumerate(self._calls[: number + 1]):
            for call in calls:
                call(device)
            if position < number:
                device.launch(self.launches[position])


class Survey(NamedTuple):
    """One run that launched a kernel."""

    test_input: TestInput
    calls: SurveyDevice
    is_own_launch: bool  # or else ours, since no kernel ran under the host code
    is_right: bool  # P, as it was handed over
    hangs: bool
    cells: CellOutcomes | None  # None if we cannot tell where P is on the device
    failed_calls: Findings  # of the host code

    @property
    def steps(self) -> int:
        """The work that its launches took, in steps of the CPU device."""
        return sum(report.steps for report in self.calls.reports)

    @property
    def symptoms(self) -> set[object]:
        """What goes wrong, told apart as findings are."""
        reports = self.calls.reports
        found: set[object] = {(h.kind, h.place) for report in reports for h in report.hazards if h.is_harmful}
        found |= {report.fault.kind for report in reports if report.fault}
        if self.cells and not any(report.fault for report in reports):
            found |= {name for name in ("wrong", "unstored") if getattr(self.cells, name).any()}
        return found or (set() if self.is_right else {"wrong"})


def survey(runner: SubmissionRunner, shape: Shape, may_use_our_launch: bool) -> Survey | HostTrace | None:
    """Runs the code on the public input of this shape. If no kernel runs, it may then launch one as we would.

    If still none has run, it returns the calls of the host code, if there is any.
    """
    test_input, host = runner.probe(shape), runner.builds.host(shape)
    kernels = runner.builds.device(shape)
    runner.builds.time_limit.check()
    with runner.cpu_device(shape) as device:
        calls, trace = SurveyDevice(device, kernels.ptx or ""), None
        if not runner.builds.errors(shape):
            product, trace = runner.run_built(host, kernels, calls, test_input)
    is_own_launch = bool(calls.launches)
    if may_use_our_launch and not is_own_launch:
        with runner.cpu_device(shape) as device:
            calls = SurveyDevice(device, kernels.ptx or "")
            product = _launch_our_way(runner, calls, test_input)
    if not calls.launches:
        return trace
    hangs = trace is not None and trace.ending.kind in ("timed-out", "flooded")
    expected = exact_expected(test_input, runner.code.tolerance)
    is_right = compare(product, test_input, expected, diagnose=False).pattern == "right"
    hangs |= any(report.fault and report.fault.kind == "never-finishes" for report in calls.reports)
    address = _address_of_p(calls, test_input)
    launches = list(zip(calls.launches, calls.reports, strict=True))
    cells = None if address is None else cell_outcomes(launches, address, test_input, expected)
    if cells and is_right and (cells.wrong.any() or cells.unstored.any()):  # the host finishes or rearranges it
        cells = None
    return Survey(test_input, calls, is_own_launch, is_right, hangs, cells, failed_calls(trace.calls) if trace else ())


def under_our_launch(runner: SubmissionRunner, shape: Shape) -> KernelRun | None:
    """Returns the kernel's run under the launch of ours that suits it best, if we can launch it."""
    run = standard_run(runner, runner.probe(shape), no_runs(runner.probe(shape)), RunOptions(quick=True))
    return None if isinstance(run, str) else run


def _launch_our_way(runner: SubmissionRunner, device: Device, test_input: TestInput) -> Matrix | None:
    binding, run = runner.binding(test_input.shape, None), under_our_launch(runner, test_input.shape)
    if isinstance(binding, str) or run is None:
        return None
    addresses = binding.upload(device, test_input)
    device.launch(binding.launch(run.geometry, test_input, addresses))
    return download(device, addresses, test_input)


def _address_of_p(calls: SurveyDevice, test_input: TestInput) -> int | None:
    """Returns the allocation that kernels store to and the host fetches a whole P from, or else the likeliest."""
    size, sizes = test_input.spec.byte_counts(test_input.shape)["P"], calls.sizes_at[-1]
    stored = [area.address for report in calls.reports for area in report.touched if (area.unit_writers >= 0).any()]
    fetched = [address for address in sizes if (address, size) in calls.fetched]
    inputs = set(calls.inputs_sent(test_input))
    spare = {address for address in sizes if sizes[address] == size} - inputs
    choices = (
        [address for address in stored if address in fetched],
        [address for address in stored if address not in inputs and sizes.get(address, size + 1) <= size],
        [address for address in fetched if inputs.issuperset(stored)],
        [address for address in pointers_in(calls.launches[-1]) if address in spare and not stored],
    )
    return next((addresses[-1] for addresses in choices if addresses), None)
