"""Runs a program's `main` to see its launches. NumPy stands in for its kernels, so that any size is quick.

A `main` that wants sizes gets guesses, as arguments and on standard input. A loop of the host's that takes too long
before a kernel's first launch, such as a product to check against, is left out.
"""

import re
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from math import prod
from pathlib import Path

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from grader.cuda.compiler.artefacts import DeviceSide, HostSide
from grader.cuda.devices.interface import Device, Launch, LaunchReport
from grader.cuda.runtime.dry_run import EmptyDevice
from grader.cuda.runtime.errors import RunEnded
from grader.cuda.runtime.hardware import launch_refusal
from grader.cuda.runtime.run import run_host
from grader.cuda.runtime.trace import Call, Ending, HostRun, RunMain
from grader.experiments.host_runs.host_result import pointers_in
from grader.experiments.host_runs.loops import with_steady_place
from grader.experiments.host_runs.wrapped_device import WrappedDevice
from grader.experiments.programs.sighting import Sighting, sightings_of
from grader.experiments.programs.terms import sample_launch
from grader.records import Buffer, Place
from grader.rubric.matrices import MatmulSpec, matrix_sides
from grader.rubric.schema import Code
from grader.rubric.signature import MATRICES
from grader.rubric.sizes import halved_to_fit

# The first number, and all the later ones. That suits "n", "n tile", "rows inner cols" and two heights and widths.
_GUESSES = ((45, 24), (301, 152), (256, 128), (5, 3))
_TILE = 32  # beside the side of a square: it will do as a tile, and as a count of threads
_MOST_ARGUMENTS, _NUMBERS_TYPED = 6, 10_000
_MOST_HELD_BYTES, _MOST_TERMS = 32 << 20, 2**33  # of one allocation, and of a product that NumPy works out
_LONG_TO_CHECK = 2**26  # terms; past this, a `main` that goes on would spend seconds on its own product
_MOST_LAUNCHES = 64  # that differ
_LOOP = re.compile(r"\b(for|while|do)\b")
# glibc fills what malloc gives with this. As floats such bytes are all but zero, yet they show memory never set.
MARKED_BYTE = 1
_MARKED_HEAP = {"MALLOC_PERTURB_": str(MARKED_BYTE ^ 255)}
# The environment lies above the stack. With our sizes, a copy may run past a local array that holds typed-in values.
_SPARE_STACK = {"MMGRADE_SPARE": "x" * 65_000}
Span = tuple[int, int]  # of addresses


class Invocation(Struct, frozen=True):
    """What a `main` is started with."""

    arguments: tuple[str, ...] = ()
    guesses: tuple[int, ...] = ()  # the sizes among the arguments and on standard input, if we made them up
    tile: int | None = None  # the one among those that is meant for no side


class SeenLaunch(Struct, frozen=True):
    """A launch whose arguments hold three matrices."""

    call: Call
    sightings: list[Sighting]  # likeliest first
    filled: dict[int, int]  # by pointer: how many bytes had been put there before the launch
    fetched: dict[int, int]  # and how many were taken from there afterwards
    nonzero: set[int] = set()  # the pointers to memory that held other values than zero
    is_overwritten: bool = False  # a copy or a library stored to P before anything had read P

    def sets(self, sighting: Sighting, name: str) -> bool:
        """Returns whether all of "M", "N" or "P" had values at the launch."""
        return self.filled.get(sighting.matrices[name].value, 0) >= sighting.spec.byte_counts(sighting.shape)[name]

    def sets_inputs(self, sighting: Sighting) -> bool:
        """Returns whether both M and N had."""
        return self.sets(sighting, "M") and self.sets(sighting, "N")

    def fetches(self, sighting: Sighting) -> bool:
        """Returns whether any of P was taken afterwards."""
        return bool(self.fetched.get(sighting.matrices["P"].value))


class SeenMain(Struct, frozen=True):
    """One run of `main`."""

    invocation: Invocation
    run: HostRun
    launches: list[SeenLaunch]  # each that differs, in order
    has_shown_enough: bool = False  # we ended it once the result that we wanted was back
    has_idle_kernel: bool = False  # one that could take three matrices was never launched
    block_follows_a_guess: bool = False  # with other guesses, its first launch had the same sides and another block

    def compared_with(self, others: Iterable["SeenMain"]) -> "SeenMain":
        """Returns it with what runs on other guesses show."""
        firsts = [each.launches[0].sightings[0] for each in (self, *others) if self.launches and each.launches]
        blocks = {each.launch.block for each in firsts if each.shape == firsts[0].shape}
        return replace(self, block_follows_a_guess=len(blocks) > 1)

    @property
    def fits_its_guesses(self) -> bool:
        """Whether it got to a launch, and took each size that we made up for a side, and for nothing else."""
        if not self.launches or self.run.ending.kind == "crashed":
            return False
        sighting, guesses = self.launches[0].sightings[0], set(self.invocation.guesses)
        used = guesses if self.invocation.arguments else guesses & {*sighting.launch.block, *sighting.unexplained}
        tile = self.invocation.tile
        is_other_tile = tile and tile not in sighting.launch.block
        may_have_spoilt = launch_refusal(sighting.launch) and (is_other_tile or self.block_follows_a_guess)
        return used - {tile} <= set(sighting.shape) and tile not in sighting.shape and not may_have_spoilt

    @property
    def kernel_names(self) -> set[str]:
        """Those that got three matrices."""
        return {each.sightings[0].kernel.name for each in self.launches}

    @property
    def was_stopped(self) -> bool:
        """Whether it was we who ended it."""
        return self.run.ending.kind in ("timed-out", "flooded", "unsupported")

    @property
    def ran_out_of_time(self) -> bool:
        """Whether it was stopped before we had seen enough."""
        return self.was_stopped and not self.has_shown_enough

    @property
    def wants_larger_guesses(self) -> bool:
        """Whether our sizes gave a grid of one block or none, which does not show what a block covers."""
        if not self.launches or not self.invocation.guesses:
            return False
        sighting = self.launches[0].sightings[0]
        return max(self.invocation.guesses) in sighting.shape and prod(sighting.launch.grid) <= 1

    def slow_loop(self, sources: Mapping[str, str]) -> Place | None:
        """Returns the loop in which time or room for output ran out with a kernel still to be launched, if it did."""
        ending, has_seen_all = self.run.ending, self.launches and (self.has_shown_enough or not self.has_idle_kernel)
        if has_seen_all or ending.cause not in ("cpu-time", "output") or not ending.place:
            return None
        frames = (ending.place, *ending.callers)
        loops = (with_steady_place(replace(ending, place=each, callers=()), sources).place or each for each in frames)
        return next((loop for loop in loops if without_loops(sources, [loop]) != sources), None)


def without_loops(sources: Mapping[str, str], loops: Iterable[Place]) -> Mapping[str, str]:
    """Returns the sources less the first loop on each of these lines. No line moves."""
    for loop in loops:
        lines = sources.get(loop.file, "").split("\n")
        if loop.file in sources and loop.line <= len(lines):
            lines[loop.line - 1] = _LOOP.sub(r"if (0) \g<0>", lines[loop.line - 1], count=1)
            sources = {**sources, loop.file: "\n".join(lines)}
    return sources


class Watching(Struct, frozen=True):
    """How a run of `main` is read, and how far it goes."""

    constants: Mapping[str, int]  # those of the source
    usual: MatmulSpec  # the formats, where a kernel's types do not say
    is_wanted: Callable[[Sighting], bool] = lambda _: False  # the run ends once such a launch's result is back
    real: Device | None = None  # has the device variables' first values
    cpu_seconds: float | None = None


class _StandInDevice(WrappedDevice):
    """Holds the smaller allocations, multiplies with NumPy, and counts the bytes that go in and out."""

    def __init__(self, kernels: DeviceSide, watching: Watching) -> None:
        super().__init__(EmptyDevice())
        self._kernels, self._ptx = {kernel.entry: kernel for kernel in kernels.kernels}, kernels.ptx or ""
        self.idle = {entry for entry, kernel in self._kernels.items() if len(kernel.parameters) >= len(MATRICES)}
        self._seen: dict[Launch, SeenLaunch] = {}  # less their calls and what was fetched, which are known later
        self._ends: dict[int, int] = {}  # of the allocation that each of their pointers is in
        self._watching, self._real = watching, watching.real
        self._held: dict[int, NDArray[np.uint8]] = {}
        self._filled: set[Span] = set()
        self._fetched: dict[Launch, set[Span]] = {}  # since each launch
        self._awaited: Sighting | None = None
        self.has_seen_enough = False
        self._set_by_host: set[int | None] = set()  # the allocations that no kernel has stored to since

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
        self._filled.add((address, address + len(data)))
        self._set_by_host.add(self.allocation_at(address))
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
        ends = {pointer: start + self.sizes[start] for pointer, start in starts.items()}
        filled = {pointer: _bytes_among(self._filled, pointer, end) for pointer, end in ends.items()}
        if seen := self._seen.get(launch):
            self._repeat(seen, starts, filled)
            return LaunchReport()
        self.idle.discard(launch.entry)
        kernel = self._kernels.get(launch.entry) if len(self._seen) < _MOST_LAUNCHES else None
        sightings = (
            sightings_of(kernel, launch, self.sizes, self._watching.constants, self._watching.usual) if kernel else []
        )
        likeliest = min(sightings, key=lambda each: filled.get(each.matrices["P"].value, 0) > 0, default=None)
        output = {likeliest.matrices["P"].value} & starts.keys() if likeliest else starts.keys()
        for pointer in starts.keys() - output if sightings else starts:
            self._note_use(pointer, ends[pointer] - pointer)
        if likeliest:
            nonzero = set(filter(self._is_nonzero, starts))
            self._seen[launch] = SeenLaunch(Call("", "launch", None), sightings, filled, {}, nonzero)
            self._ends |= ends
            self._fetched[launch] = set()
            self._multiply(likeliest)
            is_last = not self.idle and prod(likeliest.shape) > _LONG_TO_CHECK
            if not self._seen[launch].sets_inputs(likeliest):
                output = starts.keys() & {*output, *_stored_to(likeliest, self._ptx)}
            self._awaited = likeliest if is_last or any(map(self._watching.is_wanted, sightings)) else None
        self._filled |= {(pointer, ends[pointer]) for pointer in output}
        self._set_by_host -= {starts[pointer] for pointer in output}
        return LaunchReport()

    def after(self, call: Call) -> None:
        """Ends the run once all of the awaited result is back."""
        if self._awaited and call.copy:
            pointer, size = self._awaited.matrices["P"].value, self._awaited.spec.byte_counts(self._awaited.shape)["P"]
            if _bytes_among(self._fetched[self._awaited.launch], pointer, pointer + size) == size:
                self.has_seen_enough = True
                raise RunEnded(Ending("timed-out", cause="cpu-time"))

    def launches(self, calls: Iterable[Call]) -> Iterator[SeenLaunch]:
        """Yields each launch that got three matrices, given the calls of the finished run."""
        first = {call.launch: call for call in reversed(list(calls))}
        for launch, seen in self._seen.items():
            fetched = {each: _bytes_among(self._fetched[launch], each, self._ends[each]) for each in seen.filled}
            if launch in first:
                yield replace(seen, call=replace(first[launch], report=None), fetched=fetched)

    def _from(self, address: int) -> NDArray[np.uint8] | None:
        start = self.allocation_at(address)
        return self._held[start][address - start :] if start is not None and start in self._held else None

    def _is_nonzero(self, pointer: int) -> bool:
        return (held := self._from(pointer)) is not None and bool(held.any())

    def _is_unread(self, launch: Launch) -> bool:
        """Returns whether nothing has read a launch's P since it was made."""
        sighting = self._seen[launch].sightings[0]
        pointer = sighting.matrices["P"].value
        return not _bytes_among(self._fetched[launch], pointer, pointer + sighting.room["P"])

    def _repeat(self, seen: SeenLaunch, starts: Mapping[int, int], filled: Mapping[int, int]) -> None:
        """Notes what the matrices hold when a launch is made again, since the last one's result is read."""
        sighting = seen.sightings[0]
        pointer = sighting.matrices["P"].value
        seen.filled.update({each: count for each, count in filled.items() if each != pointer})
        is_set = starts.get(pointer) in self._set_by_host
        if (is_set or pointer not in seen.nonzero) and self._is_unread(sighting.launch):
            seen.nonzero.discard(pointer)
            seen.nonzero.update([pointer] if not is_set or self._is_nonzero(pointer) else [])
        self._set_by_host.discard(starts.get(pointer))

    def _note_use(self, address: int, size: int) -> None:
        start = self.allocation_at(address)
        for launch, seen in self._seen.items():
            pointer = seen.sightings[0].matrices["P"].value
            is_p = address <= pointer < address + size
            if is_p and start in self._set_by_host and self._is_unread(launch):
                self._seen[launch] = replace(seen, is_overwritten=True)
            self._fetched[launch].add((address, address + size))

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
    watching: Watching,
) -> SeenMain:
    """Runs `main` once. With a long product, it ends once every kernel has run and a result is back."""
    device = _StandInDevice(kernels, watching)
    with job as started:
        timed = replace(started, cpu_seconds=watching.cpu_seconds or started.cpu_seconds)
        run = run_host(host, kernels, device, timed, check_launches=False, watch=device.after)
    return SeenMain(invocation, run, list(device.launches(run.calls)), device.has_seen_enough, bool(device.idle))


def _stored_to(sighting: Sighting, ptx: str) -> set[int]:
    """Returns the pointers that a launch may store to. One whose inputs are not filled may be there to fill them."""
    sample = sample_launch(sighting, ptx, sets_p=True)
    return {slot.value for name, slot in sighting.matrices.items() if name in sample.stored or not sample.has_ended}


def _bytes_among(spans: Iterable[Span], start: int, end: int) -> int:
    """Returns how many of the bytes from `start` to `end` lie in any of the spans."""
    total = 0
    for first, last in sorted(spans):
        if (more := min(last, end) - max(first, start)) > 0:
            total, start = total + more, last
    return total


def invocations(code: Code) -> Iterator[Invocation]:
    """Yields the ways to start a `main`: with the rubric's arguments, or else with none and then with guesses."""
    if code.arguments is not None:
        yield Invocation(tuple(map(str, code.arguments)))
        return
    for pair in _GUESSES:
        first, later = (-(-side // code.multiple_of) * code.multiple_of for side in halved_to_fit(pair, code.max_side))
        tile = _TILE if code.square and first != _TILE else None
        pairs = [*([(first, tile), (tile, first)] if tile else []), (first, first if code.square else later)]
        for count in (_MOST_ARGUMENTS + 1, *range(1, _MOST_ARGUMENTS + 1)):  # the longest list is only typed
            for numbers in dict.fromkeys((one, *[other] * (count - 1)) for one, other in pairs):
                arguments = tuple(map(str, numbers)) if count <= _MOST_ARGUMENTS else ()
                if first in numbers:
                    yield Invocation(arguments, numbers, tile if tile in numbers else None)


@contextmanager
def job_in_scratch_folder(invocation: Invocation) -> Iterator[RunMain]:
    """Yields the run of `main` in an empty folder, with any guesses on its standard input."""
    guesses = () if invocation.arguments else invocation.guesses
    typed = "".join(f"{number}\n" for number in [*guesses, *guesses[-1:] * _NUMBERS_TYPED]).encode()
    with tempfile.TemporaryDirectory(prefix="mmgrade-") as scratch:
        yield RunMain(invocation.arguments, Path(scratch), typed=typed, variables=_MARKED_HEAP | _SPARE_STACK)
