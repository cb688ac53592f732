"""Runs a program's `main` to see its launches. NumPy stands in for its kernels, so that any size is quick.

A `main` that wants sizes gets guesses, as arguments and on standard input. A loop of the host's that takes too long
before the first launch, such as a product to check against, is left out.
"""

import re
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from math import prod
from pathlib import Path

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple, replace
from numpy.typing import NDArray

from grader.cuda.compiler.artefacts import DeviceSide, HostSide
from grader.cuda.devices.interface import Device, Launch, LaunchReport
from grader.cuda.runtime import run_host
from grader.cuda.runtime.dry_run import EmptyDevice
from grader.cuda.runtime.errors import RunEnded
from grader.cuda.runtime.trace import Call, Ending, HostRun, RunMain
from grader.experiments.host_runs.host_result import pointers_in
from grader.experiments.host_runs.loops import with_steady_place
from grader.experiments.host_runs.without_libraries import PRODUCTS
from grader.experiments.host_runs.wrapped_device import WrappedDevice
from grader.experiments.programs.sighting import Sighting, sightings_of
from grader.intake.reading.resemblance import has_main
from grader.records import Buffer
from grader.rubric.matrices import MatmulSpec, matrix_sides
from grader.rubric.schema import Code

# The first number, and all the later ones. That suits "n", "n tile", "rows inner cols" and two heights and widths.
_GUESSES = ((45, 24), (301, 152), (256, 128), (5, 3))
_MOST_ARGUMENTS, _NUMBERS_TYPED = 6, 10_000
_MOST_HELD_BYTES, _MOST_TERMS = 32 << 20, 2**33  # of one allocation, and of a product that NumPy works out
_LONG_TO_CHECK = 2**26  # terms; past this, a `main` that goes on would spend seconds on its own product
_MOST_LAUNCHES = 64  # that differ
_LOOP = re.compile(r"\b(for|while|do)\b")
# glibc then fills what malloc gives with bytes of 1. As floats they are all but zero, yet they show memory never set.
_MARKED_HEAP = {"MALLOC_PERTURB_": "254"}
_SEEN_ENOUGH = Ending("timed-out", cause="cpu-time")


class Invocation(Struct, frozen=True):
    """What a `main` is started with."""

    arguments: tuple[str, ...] = ()
    guesses: tuple[int, ...] = ()  # the sizes among the arguments and on standard input, if we made them up


class SeenLaunch(Struct, frozen=True):
    """A launch whose arguments hold three matrices."""

    call: Call
    sightings: list[Sighting]  # likeliest first
    filled: dict[int, int]  # by pointer: how many bytes had been put there before the launch
    fetched: dict[int, int]  # and how many were taken from there afterwards
    nonzero: set[int] = set()  # the pointers to memory that held other values than zero
    is_overwritten: bool = False  # a library stored its own product in P before anything had read P

    def sets(self, sighting: Sighting, name: str) -> bool:
        """Returns whether all of "M", "N" or "P" had values at the launch."""
        return self.filled.get(sighting.matrices[name].value, 0) >= sighting.spec.byte_counts(sighting.shape)[name]


class SeenMain(Struct, frozen=True):
    """One run of `main`."""

    invocation: Invocation
    run: HostRun
    launches: list[SeenLaunch]  # each that differs, in order

    @property
    def fits_its_guesses(self) -> bool:
        """Whether it got to a launch, and took any numbers that we made up for nothing but sides."""
        if not self.launches or self.run.ending.kind == "crashed":
            return False
        sighting, guesses = self.launches[0].sightings[0], set(self.invocation.guesses)
        used = guesses if self.invocation.arguments else guesses & {*sighting.launch.block, *sighting.unexplained}
        return used <= set(sighting.shape)

    @property
    def wants_larger_guesses(self) -> bool:
        """Whether our sizes gave a grid of one block or none, which does not show what a block covers."""
        if not self.launches or not self.invocation.guesses:
            return False
        sighting = self.launches[0].sightings[0]
        return self.invocation.guesses[0] in sighting.shape and prod(sighting.launch.grid) <= 1

    def without_slow_loop(self, sources: Mapping[str, str]) -> dict[str, str] | None:
        """Returns the sources less the loop in which time ran out before any launch, if it did. No line moves."""
        ending = self.run.ending
        if self.launches or ending.cause != "cpu-time" or not ending.place:
            return None
        for frame in (ending.place, *ending.callers):
            file, line = astuple(with_steady_place(replace(ending, place=frame, callers=()), sources).place or frame)
            lines = sources.get(file, "").split("\n")
            if line <= len(lines) and (skipped := _LOOP.subn(r"if (0) \g<0>", lines[line - 1], count=1))[1]:
                return {**sources, file: "\n".join([*lines[: line - 1], skipped[0], *lines[line:]])}
        return None


class _StandInDevice(WrappedDevice):
    """Holds the smaller allocations, multiplies with NumPy, and counts the bytes that go in and out."""

    def __init__(
        self, sight: Callable[[Launch, Mapping[int, int]], list[Sighting]], entries: set[str], real: Device | None
    ) -> None:
        super().__init__(EmptyDevice())
        self.seen: dict[Launch, SeenLaunch] = {}  # their calls are known only once the run has ended
        self._sight, self._unseen, self._real = sight, entries, real
        self._held: dict[int, NDArray[np.uint8]] = {}
        self._filled = Counter[int]()
        self._last_long: Sighting | None = None
        self._written: set[int | None] = set()  # the allocations that the present call has stored to

    def allocate(self, size: int) -> int | None:
        address = super().allocate(size)
        if address and size <= _MOST_HELD_BYTES:
            self._held[address] = np.zeros(size, np.uint8)
        return address

    def free(self, address: int) -> None:
        self._held.pop(address, None)
        super().free(address)

    def variable(self, name: str) -> tuple[int, int] | None:
        """Returns a copy of the real device's variable, where the search for the line to change keeps its switches."""
        found = self._real.variable(name) if self._real else None
        if not self._real or not found or not (address := self.allocate(found[1])):
            return None
        self.write(address, self._real.read(*found))
        return address, found[1]

    def write(self, address: int, data: Buffer) -> None:
        self._filled[self.allocation_at(address) or 0] += len(data)
        self._written.add(self.allocation_at(address))
        if (held := self._from(address)) is not None:
            held[: len(data)] = np.frombuffer(data, np.uint8)

    def read(self, address: int, size: int) -> bytes:
        self._note_use(address, size)
        held = self._from(address)
        return bytes(size) if held is None else held[:size].tobytes()

    def copy(self, to: int, source: int, size: int) -> None:
        self.write(to, self.read(source, size))

    def launch(self, launch: Launch) -> LaunchReport:
        """Notes a launch. Any kernel but a product may have filled, or used, all the memory that it was given."""
        starts = {pointer: start for pointer in pointers_in(launch) if (start := self.allocation_at(pointer))}
        if launch in self.seen:
            return LaunchReport()
        self._unseen.discard(launch.entry)
        sightings = self._sight(launch, self.sizes) if len(self.seen) < _MOST_LAUNCHES else []
        likeliest = min(
            sightings, key=lambda each: self._filled[starts.get(each.matrices["P"].value, 0)] > 0, default=None
        )
        output = {likeliest.matrices["P"].value} if likeliest else starts.keys()
        for pointer in starts.keys() - output if sightings else starts:
            self._note_use(pointer, self.sizes[starts[pointer]])
        if likeliest:
            filled = {pointer: self._filled[start] for pointer, start in starts.items()}
            nonzero = {pointer for pointer in starts if (held := self._from(pointer)) is not None and held.any()}
            self.seen[launch] = SeenLaunch(
                Call("", "launch", None), sightings, filled, dict.fromkeys(starts, 0), nonzero
            )
            self._multiply(likeliest)
            self._last_long = likeliest if prod(likeliest.shape) > _LONG_TO_CHECK else None
        self._filled.update({starts[pointer]: self.sizes[starts[pointer]] for pointer in output & starts.keys()})
        return LaunchReport()

    def after(self, call: Call) -> None:
        """Notes a P that a library overwrites. Ends a long run once every kernel has run and a result is back."""
        for launch, seen in self.seen.items() if call.kind in PRODUCTS else ():
            unread = {self.allocation_at(pointer) for pointer, count in seen.fetched.items() if not count}
            if self.allocation_at(seen.sightings[0].matrices["P"].value) in unread & self._written:
                self.seen[launch] = replace(seen, is_overwritten=True)
        self._written.clear()
        if (
            self._last_long
            and not self._unseen
            and call.copy
            and call.copy.source == self._last_long.matrices["P"].value
        ):
            raise RunEnded(_SEEN_ENOUGH)

    def _from(self, address: int) -> NDArray[np.uint8] | None:
        start = self.allocation_at(address)
        return self._held[start][address - start :] if start is not None and start in self._held else None

    def _note_use(self, address: int, size: int) -> None:
        start = self.allocation_at(address)
        for seen in self.seen.values():
            for pointer in seen.fetched:
                seen.fetched[pointer] += size * (self.allocation_at(pointer) == start)

    def _multiply(self, sighting: Sighting) -> None:
        """Stores the product, so that a `main` that checks it goes on to its next kernel."""
        spec, sides, views = sighting.spec, matrix_sides(sighting.shape), []
        for name, size in spec.byte_counts(sighting.shape).items():
            held = self._from(sighting.matrices[name].value)
            if held is None or len(held) < size or prod(sighting.shape) > _MOST_TERMS:
                return
            views.append(spec.formats[name].view(held[:size].data, *sides[name])[0])
        kind = np.float32 if spec.precision not in ("int", "double") else np.float64
        with np.errstate(all="ignore"):
            views[2][:] = views[0].astype(kind) @ views[1].astype(kind)


def watch_main(
    host: HostSide,
    kernels: DeviceSide,
    job: AbstractContextManager[RunMain],
    invocation: Invocation,
    constants: Mapping[str, int],
    usual: MatmulSpec,
    real: Device | None = None,
) -> SeenMain:
    """Runs `main` once. `constants` are those of the source, and `real` has the device variables' first values."""
    by_entry = {kernel.entry: kernel for kernel in kernels.kernels}

    def sight(launch: Launch, sizes: Mapping[int, int]) -> list[Sighting]:
        kernel = by_entry.get(launch.entry)
        return sightings_of(kernel, launch, sizes, constants, usual) if kernel else []

    device = _StandInDevice(sight, set(by_entry), real)
    with job as started:
        run = run_host(host, kernels, device, started, check_launches=False, watch=device.after)
    calls = {call.launch: replace(call, report=None) for call in reversed(run.calls) if call.launch in device.seen}
    launches = [replace(seen, call=calls[launch]) for launch, seen in device.seen.items() if launch in calls]
    return SeenMain(invocation, run, launches)


def units_with_main(sources: Mapping[str, str], units: tuple[str, ...]) -> tuple[str, ...]:
    """Returns the rubric's units or, if the student's files have other names, the one that the others are linked to."""
    if any(unit in sources for unit in units):
        return units
    others = [name for name in sources if name.lower().endswith((".cu", ".cpp", ".cc", ".cxx", ".c"))]
    return tuple([name for name in others if has_main(sources[name])] or others)[:1]


def invocations(code: Code) -> Iterator[Invocation]:
    """Yields the ways to start a `main`: with the rubric's arguments, or else with none and then with guesses."""
    if code.arguments is not None:
        yield Invocation(tuple(map(str, code.arguments)))
        return
    for pair in _GUESSES:
        first, later = (-(-side // code.multiple_of) * code.multiple_of for side in pair)
        numbers = (first, *[first if code.square else later] * _MOST_ARGUMENTS)
        yield Invocation((), numbers)
        yield from (Invocation(tuple(map(str, numbers[:count])), numbers[:count]) for count in range(1, len(numbers)))


@contextmanager
def job_in_scratch_folder(invocation: Invocation, cpu_seconds: float | None = None) -> Iterator[RunMain]:
    """Yields the run of `main` in an empty folder, with any guesses on its standard input."""
    guesses = () if invocation.arguments else invocation.guesses
    typed = "".join(f"{number}\n" for number in [*guesses, *guesses[-1:] * _NUMBERS_TYPED]).encode()
    with tempfile.TemporaryDirectory(prefix="mmgrade-") as scratch:
        job = RunMain(invocation.arguments, Path(scratch), typed=typed, variables=_MARKED_HEAP)
        yield replace(job, cpu_seconds=cpu_seconds or job.cpu_seconds)
