"""What the two ways in share for which we launch the kernel ourselves: a bare kernel, and a whole program."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence

from grader.cuda.compiler.artefacts import DeviceSide, HostSide
from grader.cuda.devices.interface import Device, Fault, Launch
from grader.cuda.runtime.run import Transfers
from grader.experiments.entries.base import SubmissionRunner
from grader.experiments.evidence import Geometry, GpuRun, HostTrace
from grader.experiments.launching.binding import Binding
from grader.experiments.launching.geometry import is_valid
from grader.experiments.launching.launch_kernel import launch_on_large_input
from grader.experiments.outcome import CallOutcome, LargeCall
from grader.experiments.products.compare import compare
from grader.experiments.products.reference import UNUSED_ADDRESSES, Expected, download
from grader.records import Matrix, Shape
from grader.rubric.inputs import TestInput, large_input


class LaunchingRunner(SubmissionRunner):
    """Launches a kernel on our memory, in place of any host code."""

    @abstractmethod
    def as_submitted(self, kernels: DeviceSide, shape: Shape) -> tuple[Binding, Geometry] | None:
        """Returns how the kernel of any build is launched at this shape, or None if it cannot be."""

    def run_with_stub(self, test_input: TestInput) -> None:
        """Makes no run, since no host code gets our inputs."""
        return

    def run_built(
        self, host: HostSide, kernels: DeviceSide, device: Device, test_input: TestInput
    ) -> tuple[Matrix | None, HostTrace | None]:
        launch = self._valid_launch(kernels, test_input.shape)
        return self.launch_once(device, *launch, test_input)[0] if launch else None, None

    def run_in_turn(
        self, host: HostSide, kernels: DeviceSide, device: Device, calls: Sequence[LargeCall], transfers: Transfers
    ) -> Iterator[CallOutcome]:
        """Launches the kernel on each input. A grid that a GPU refuses gives an outcome with no launch."""
        for call in calls:
            launch = self._valid_launch(kernels, call.test_input.shape)
            yield launch_on_large_input(device, *launch, call) if launch else CallOutcome(None, [], {})

    def run_on_gpu(self, gpu: Device, test_input: TestInput, expected: Expected) -> GpuRun:
        """Launches the kernel on a GPU."""
        if not (launch := self._valid_launch(self.builds.device(test_input.shape), test_input.shape)):
            return GpuRun(compare(None, test_input, expected), "no-grid")
        product, fault = self.launch_once(gpu, *launch, test_input)
        return GpuRun(compare(product, test_input, expected), fault.kind if fault else "")

    def planned_launches(self, shape: Shape) -> tuple[Launch, ...]:
        """Returns the one launch, if a GPU accepts it."""
        launch = self._valid_launch(self.builds.device(shape), shape)
        return (launch[0].launch(launch[1], large_input(shape, self.spec), UNUSED_ADDRESSES),) if launch else ()

    def launch_once(
        self, device: Device, binding: Binding, geometry: Geometry, test_input: TestInput
    ) -> tuple[Matrix, Fault | None]:
        """Launches the kernel on any device, with no diagnosis. Returns P, and any fault."""
        addresses = binding.upload(device, test_input)
        fault = device.launch(binding.launch(geometry, test_input, addresses)).fault
        return download(device, addresses, test_input), fault

    def _valid_launch(self, kernels: DeviceSide, shape: Shape) -> tuple[Binding, Geometry] | None:
        launch = self.as_submitted(kernels, shape)
        return launch if launch and is_valid(launch[1]) else None
