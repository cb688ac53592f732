"""Reads each kernel that a program gave three matrices, and chooses the one to grade."""

from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from functools import partial
from math import prod

from msgspec import Struct
from msgspec.structs import replace

from grader.cuda.compiler.artefacts import Kernel
from grader.cuda.devices import open_device
from grader.cuda.devices.interface import Launch
from grader.cuda.runtime import hardware
from grader.experiments.builds import ProgramBuilds
from grader.experiments.evidence import Doubt, KernelRun
from grader.experiments.launching.geometry import is_valid
from grader.experiments.launching.launch_kernel import launch_kernel
from grader.experiments.options import RunOptions
from grader.experiments.products.reference import (
    UNUSED_ADDRESSES,
    exact_expected,
)
from grader.experiments.programs.grids import USUAL_RULE
from grader.experiments.programs.main_run import SeenLaunch, SeenMain
from grader.experiments.programs.readings import LaunchReading, Readings, as_launched, bound, find_readings
from grader.experiments.programs.sighting import Sighting, sightings_of
from grader.experiments.programs.terms import LaunchSample, sample_launch
from grader.records import Place, Shape
from grader.rubric.inputs import probe
from grader.rubric.matrices import spec_of
from grader.rubric.schema import Code, shape_of

_MOST_KERNELS = 8
_IMAGINED_SIDE = 96


class ReadKernel(Struct, frozen=True):
    """A kernel that may multiply, and what we have learnt of it."""

    seen: SeenLaunch | None  # None if `main` never launched it, so that all of this is a guess
    sample: LaunchSample
    readings: Readings
    swaps_inputs: bool = False  # it is right only with M and N the other way round from their names or order
    adds_to_values: bool = False  # it is right only if P starts as zeros, and in the program it does not
    skips_cells: bool = False  # it gets most of P right, and no more blocks make it write the rest
    doubt: Doubt | None = None  # from running `main` at other sizes
    doubt_place: Place | None = None

    @property
    def sighting(self) -> Sighting:
        """The launch, as it is best read."""
        return self.readings.best.sighting

    @property
    def multiplies(self) -> bool:
        """Whether it is a matrix product, right or wrong."""
        return self.readings.is_confirmed or self.sample.terms != "other"

    @property
    def is_fetched(self) -> bool:
        """Whether `main` takes any of its P."""
        return self.seen is not None and self.seen.fetches(self.sighting)

    def launches_in(self, main: SeenMain) -> Iterator[tuple[SeenLaunch, Sighting]]:
        """Yields the launches in any run of `main` that pass this kernel its matrices in the same way."""
        for seen, sighting in ((one, each) for one in main.launches for each in one.sightings):
            if _way_of_passing(sighting) == _way_of_passing(self.sighting):
                yield seen, sighting

    def with_launch(self, seen: SeenLaunch, sighting: Sighting) -> "ReadKernel":
        """Returns it with one of those as the program's own."""
        keeps_shared = sighting.launch.shared_bytes == self.sighting.launch.shared_bytes
        own = replace(
            as_launched(self.readings.best, [sighting])[0],
            clears_p=seen.sets(sighting, "P"),
            shared_bytes=self.readings.own.shared_bytes if keeps_shared else sighting.launch.shared_bytes,
        )
        return replace(self, seen=seen, readings=replace(self.readings, own=own))


def choose_kernel(
    main: SeenMain, builds: ProgramBuilds, code: Code, explored: Callable[[ReadKernel], ReadKernel]
) -> tuple[ReadKernel | None, tuple[str, ...]]:
    """Returns the kernel to grade, and the names of any others that may earn another score.

    A kernel that one thread runs is there to be timed against, unless no other multiplies. One whose launch we could
    not follow to its end is not known to be of another kind, so it is among those others. `explored` adds what a
    kernel's launch shows at other sizes.
    """
    attempt = partial(try_reading, builds, code)
    by_kernel: dict[str, list[SeenLaunch]] = {}
    for seen in main.launches:
        by_kernel.setdefault(seen.sightings[0].kernel.name, []).append(seen)
    names = [name for name in by_kernel if _is_called(name, code.kernel)]
    names = names or (list(by_kernel) if code.any_kernel_name or not code.kernel else [])
    launches = [max(by_kernel[name], key=_how_telling) for name in names[:_MOST_KERNELS]]
    baselines = [] if code.kernel_number else [each for each in launches if _threads(each) == 1]
    tried = [_read(each, builds, code) for each in launches if each not in baselines]
    if not any(each.multiplies for each in tried):
        tried += [_read(each, builds, code) for each in baselines]
    read = [each for each in tried if each.multiplies] or tried[-1:]
    rivals = tuple(each.sighting.kernel.name for each in tried if each not in read and not each.sample.has_ended)
    if code.kernel_number:
        return next(map(explored, read[code.kernel_number - 1 :]), None), rivals
    if len(read) < 2:
        return next(map(explored, read or never_launched(builds, code)), None), rivals

    def outcome(kernel: ReadKernel) -> tuple[list[bool], int]:
        runs = [attempt(kernel.readings.own, shape_of(size), True) for size in code.other_sizes]
        usual = attempt(kernel.readings.own, shape_of(code.size), False)
        loads = usual.work.counts.global_loads if usual else 0
        is_fed = kernel.seen is not None and kernel.seen.sets_inputs(kernel.sighting)
        return [is_fed, *(bool(run and run.flawless) for run in (usual, *runs))], loads

    outcomes = [(kernel, *outcome(kernel)) for kernel in map(explored, reversed(read))]
    chosen, passes, loads = max(outcomes, key=lambda each: (sum(each[1]), each[0].is_fetched, -each[2]))
    others = (kernel for kernel, its_passes, its_loads in outcomes if its_passes != passes or its_loads < loads)
    return chosen, rivals + tuple(kernel.sighting.kernel.name for kernel in others)


def _way_of_passing(sighting: Sighting) -> object:
    slots = sighting.matrices.values()
    return sighting.kernel.name, [(slot.parameter, slot.offset) for slot in slots], len({slot.value for slot in slots})


def _is_called(name: str, wanted: str) -> bool:
    plain = name.partition("<")[0]
    return any(fnmatchcase(each.lower(), wanted.lower()) for each in (name, plain, plain.rpartition("::")[2]))


def _threads(seen: SeenLaunch) -> int:
    return prod(seen.sightings[0].launch.grid + seen.sightings[0].launch.block)


def _how_telling(seen: SeenLaunch) -> tuple[int, ...]:
    """Ranks the launches of one kernel. One that is only timed, or made by one thread, says little."""
    sighting = seen.sightings[0]
    is_fetched, sides = seen.fetches(sighting), len(set(sighting.shape))
    has_blocks = prod(sighting.launch.grid) > 1
    return sighting.is_certain, _threads(seen) > 1, is_fetched, sides, has_blocks, -prod(sighting.shape)


def sampled_orders(seen: SeenLaunch, ptx: str) -> tuple[list[Sighting], LaunchSample]:
    """Returns the sightings whose P is a matrix that the kernel stores to, and a sample of the first."""

    def sampled(sighting: Sighting) -> LaunchSample:
        return sample_launch(sighting, ptx, seen.sets(sighting, "P"))

    first = seen.sightings[0]
    sample = sampled(first)
    stored = [first.matrices[name] for name in (("P",) if "P" in sample.stored else sample.stored or ("P",))]
    orders = [each for each in seen.sightings if each.matrices["P"] in stored] or [first]
    return orders, sample if orders[0] is first else sampled(orders[0])


def _read(seen: SeenLaunch, builds: ProgramBuilds, code: Code) -> ReadKernel:
    """Finds out how the kernel of a launch can be launched at other sizes."""
    orders, sample = sampled_orders(seen, builds.with_constants({}).ptx or "")
    starts = [_start(sighting, builds, seen.sets(sighting, "P")) for sighting in orders[:2]]
    readings = find_readings(starts, partial(try_reading, builds, code), code.square)
    if "shared" in sample.unsafe_in:  # with more dynamic shared memory, a launch that gives too little would pass
        readings = replace(readings, own=replace(readings.own, shared_bytes=orders[0].launch.shared_bytes))
    adds_to_values = False
    if (square := readings.square) and square.flawless and orders[0].matrices["P"].value in seen.nonzero:
        has_beta = len(orders[0].factors) > 1
        unset = try_reading(builds, code, replace(readings.best, clears_p=False), square.shape, True)
        adds_to_values = not has_beta and not (unset and unset.flawless)
    swaps_inputs = readings.best.sighting is not orders[0]
    return ReadKernel(seen, sample, readings, swaps_inputs, adds_to_values, _skips_cells(readings, builds, code))


def _skips_cells(readings: Readings, builds: ProgramBuilds, code: Code) -> bool:
    """Returns whether cells stay unwritten through the kernel's own doing, as with a guard that is too tight."""
    best, square = readings.best, readings.square
    if not square or square.product.pattern != "unwritten" or prod(best.sighting.launch.grid) == 1:
        return False
    if 4 * square.product.unwritten >= prod(square.shape[::2]):
        return False
    x, y = (replace(axis, extra=1) if axis.terms else axis for axis in (best.rule.x, best.rule.y))
    ample = try_reading(builds, code, replace(best, rule=replace(best.rule, x=x, y=y)), square.shape, True)
    return ample is not None and ample.product.unwritten == square.product.unwritten


def _start(sighting: Sighting, builds: ProgramBuilds, clears_p: bool) -> LaunchReading:
    """Returns a reading that has yet to get its roles and rule. It has the constants that change the device's code."""
    usual, kernel = builds.with_constants({}).ptx, sighting.kernel
    used = [slot for slot in sighting.constants if builds.with_constants({slot.name: 2 * slot.value}).ptx != usual]
    ample = max(sighting.launch.shared_bytes, hardware.SHARED_BYTES - kernel.static_shared_bytes)
    return LaunchReading(
        sighting, (*sighting.integers, *used), (), USUAL_RULE, clears_p, ample * kernel.uses_dynamic_shared
    )


def try_reading(
    builds: ProgramBuilds, code: Code, reading: LaunchReading, shape: Shape, quick: bool
) -> KernelRun | None:
    """Launches the kernel as a reading says, on a public input. Returns None if it cannot be."""
    builds.time_limit.check()
    build, geometry = builds.with_constants(reading.constants_at(shape)), reading.geometry_at(shape)
    if not (binding := bound(reading, build)) or not is_valid(replace(geometry, shared_bytes=0)):
        return None
    test_input = probe(shape, reading.sighting.spec)
    expected = exact_expected(test_input, code.tolerance)
    with open_device("cpu", build.ptx or "") as device:
        return launch_kernel(device, binding, geometry, test_input, expected, RunOptions(quick=quick))


def never_launched(builds: ProgramBuilds, code: Code) -> Iterator[ReadKernel]:
    """Yields the kernels that are right under a launch of ours, so that a reviewer has a score to start from."""
    for kernel in builds.with_constants({}).kernels[:_MOST_KERNELS]:
        if _is_called(kernel.name, code.kernel or "*") and (sightings := _imagined(kernel, code)):
            readings = find_readings(
                [_start(sightings[0], builds, True)], partial(try_reading, builds, code), code.square
            )
            if readings.is_confirmed:
                yield ReadKernel(None, LaunchSample(), readings)


def _imagined(kernel: Kernel, code: Code) -> list[Sighting]:
    addresses, geometry = iter(UNUSED_ADDRESSES.values()), USUAL_RULE.at(shape_of(_IMAGINED_SIDE))
    values = [next(addresses, 0) if each.kind == "pointer" else _IMAGINED_SIDE for each in kernel.parameters]
    arguments = tuple(
        value.to_bytes(each.size, "little") for value, each in zip(values, kernel.parameters, strict=True)
    )
    memory = dict.fromkeys(UNUSED_ADDRESSES.values(), 8 * _IMAGINED_SIDE**2)
    return sightings_of(
        kernel, Launch(kernel.entry, geometry.grid, geometry.block, 0, arguments), memory, {}, spec_of(code)
    )
