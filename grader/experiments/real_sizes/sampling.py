"""Runs a large launch in moments, by running only a few of its blocks: the corners, and a seeded one between them."""

from math import prod
from random import Random

from msgspec.structs import replace

from grader.cuda.devices.interface import Device, Launch, LaunchReport
from grader.experiments.host_runs.wrapped_device import WrappedDevice
from grader.records import Shape

_MOST_LAYERS = 16
_MOST_TERMS_A_THREAD = 200_000  # past this, even one block takes seconds
_MOST_SAMPLES, _MOST_STEPS = 16, 3_000_000  # in one call
_LANES_OF_OVERHEAD = 1024  # what starting an instruction costs, which a whole launch spreads over many more threads
# A light launch only moves data, as one that transposes does. The next needs all of its work, so all of it is run.
_LIGHT_MULTIPLIES, _MOST_LIGHT_THREADS, _MOST_LIGHT = 4, 1_500_000, 4
_VAST_THREADS, _SPARE_THREADS = 2**21, 8  # in all, and for each cell of the largest matrix


class SamplingDevice(WrappedDevice):
    """Makes quick launches, and keeps track of how much of each call has really been run."""

    def __init__(self, device: Device) -> None:
        super().__init__(device)
        self.start((1, 1, 1), sampled=False)

    def start(self, shape: Shape, sampled: bool, quick: bool = True, p_bytes: int = 0) -> None:
        """Begins a call. Unless it is `sampled`, all blocks run, except those of a grid that is vastly too large."""
        self._shape, self._sampled, self._quick = shape, sampled, quick
        self._samples = self._light = self._steps = 0
        self._p_bytes, self._pieces, self._read_from, self._read_up_to = p_bytes, list[bytes](), 0, 0
        self.copied_back: bytes | None = None  # what was read since the last launch, if it has the size of P
        self.whole_steps = 0  # that running all blocks would take
        self.is_whole = True  # every block of every launch has run
        self.stands_alone = True  # no block that ran could have needed one that did not
        self.multiplies = self.loaded_bytes = 0  # by all blocks, going by those that ran
        self.most_multiplies = 0  # if every thread did as many as the busiest

    def read(self, address: int, size: int) -> bytes:
        """Reads the device's memory, and keeps what may be P."""
        data = self.device.read(address, size)
        if self.copied_back is None:  # a long copy comes in pieces
            if address != self._read_up_to:
                self._pieces, self._read_from = [], address
            self._pieces.append(data)
            self._read_up_to = address + size
            if self._read_up_to - self._read_from == self._p_bytes:
                self.copied_back = b"".join(self._pieces)
        return data

    def launch(self, launch: Launch) -> LaunchReport:
        """Runs all of a launch, a sample of it, or none."""
        self.copied_back, self._read_up_to = None, 0
        launch, blocks = replace(launch, quick=self._quick), prod(launch.grid)
        threads, largest_matrix = blocks * prod(launch.block), prod(sorted(self._shape)[1:])
        self.stands_alone &= self.is_whole
        if not self._sampled and threads <= max(_VAST_THREADS, _SPARE_THREADS * largest_matrix):
            return self._run(launch, 1)
        is_spent = self._samples >= _MOST_SAMPLES or self._steps >= _MOST_STEPS
        if is_spent or prod(self._shape) > _MOST_TERMS_A_THREAD * threads:
            self.is_whole = self.stands_alone = False
            return LaunchReport()
        self._samples += 1
        chosen = _sample(launch, self._shape)
        report = self._run(
            replace(launch, blocks=tuple(chosen), most_steps=_MOST_STEPS - self._steps), blocks / len(chosen)
        )
        self._steps += report.steps
        self.whole_steps += report.steps * threads // (len(chosen) * prod(launch.block) + _LANES_OF_OVERHEAD)
        if len(chosen) == blocks:
            return report
        is_light = _busiest(report) <= _LIGHT_MULTIPLIES and threads <= _MOST_LIGHT_THREADS
        if is_light and self._light < _MOST_LIGHT and not report.fault and not report.hazards:
            self._light += 1
            return self._run(replace(launch, blocks=tuple(set(range(blocks)) - chosen)), 0)
        self.is_whole = False
        self.stands_alone &= not report.blocks_cooperate
        return report

    def _run(self, launch: Launch, weight: float) -> LaunchReport:
        report = self.device.launch(launch)
        self.multiplies += round(weight * (report.counts.multiplies + report.counts.integer_multiplies))
        self.loaded_bytes += round(weight * report.counts.global_load_bytes)
        self.most_multiplies += _busiest(report) * prod(launch.grid + launch.block)
        return report


def _busiest(report: LaunchReport) -> int:
    return report.counts.busiest_multiplies + report.counts.busiest_integer_multiplies


def _sample(launch: Launch, shape: Shape) -> set[int]:
    """Returns the blocks to run. Each comes with all its layers along z, over which a sum may be split."""
    (width, height, depth), random = launch.grid, Random(prod(shape))
    right, bottom = width - 1, height - 1
    places = {(0, 0), (right, 0), (0, bottom), (right, bottom)}
    # In a grid that is too large, this one usually has the last cell.
    places.add((min((shape[2] - 1) // launch.block[0], right), min((shape[0] - 1) // launch.block[1], bottom)))
    places.add((random.randrange(width), random.randrange(height)))
    layers = range(depth) if depth <= _MOST_LAYERS else (0, depth - 1)
    return {x + width * (y + height * z) for x, y in places for z in layers}
