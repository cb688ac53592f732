"""Finds out by running what a kernel's integers mean, and how its grid follows the size.

It goes in two steps. At a square every side has the same length, so all that is open there is the order of the two
inputs, the grid, and which integers are sides at all. A shape with three different sides then says which is which.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, combinations, islice, permutations, product

from msgspec import Struct
from msgspec.structs import replace

from grader.cuda.compiler.artefacts import DeviceSide
from grader.cuda.devices.interface import Device, Launch
from grader.experiments.evidence import Geometry, KernelRun
from grader.experiments.launching.binding import Binding, packed_number
from grader.experiments.launching.find_binding import USUAL_SIZES, size_named
from grader.experiments.products.reference import Addresses
from grader.experiments.programs.grids import GridRule, candidate_rules, rule_as_launched
from grader.experiments.programs.sighting import Sighting, Slot, sizes_at
from grader.records import Shape
from grader.rubric.inputs import TestInput
from grader.rubric.matrices import matrix_sides
from grader.rubric.signature import SIDES

_MOST_TRIES = 100  # in each step
_TRIES_IF_WRONG = 12  # at unequal sides, for a kernel that is wrong at a square whatever they are
_MOST_AMBIGUOUS = 3
_MOST_RERUNS = 3  # of quick runs that a hazard cut short
Roles = tuple[str | None, ...]  # for each integer, a key of `sizes_at`, or None if it keeps its value
_MORE_CUSTOMS: dict[int, tuple[tuple[str, ...], ...]] = {
    5: (("rows", "inner", "inner", "cols", "cols"),),
    6: (("rows", "cols", "inner", "inner", "cols", "cols"), ("rows", "inner", "cols", "inner", "cols", "cols")),
}


class LaunchReading(Struct, frozen=True):
    """A way to launch a sighted kernel at any shape."""

    sighting: Sighting
    slots: tuple[Slot, ...]  # the integers, and the constants that the kernel uses
    roles: Roles
    rule: GridRule
    clears_p: bool  # the host code set P before the launch
    shared_bytes: int

    def constants_at(self, shape: Shape) -> dict[str, int]:
        """Returns the value to compile in for each constant that holds a size."""
        pairs = zip(self.slots, self.roles, strict=True)
        return {slot.name: sizes_at(shape)[role] for slot, role in pairs if role and slot.parameter is None}

    def geometry_at(self, shape: Shape) -> Geometry:
        """Returns the grid and the block."""
        return self.rule.at(shape, self.shared_bytes)

    @property
    def fits_own_launch(self) -> bool:
        """Whether it gives each integer the value that the student's launch did."""
        sizes = sizes_at(self.sighting.shape)
        return all(not role or sizes[role] == slot.value for slot, role in zip(self.slots, self.roles, strict=True))


class ReadBinding(Binding, frozen=True, kw_only=True):
    """Passes what the student's launch did, with our matrices and sizes put in."""

    reading: LaunchReading

    def launch(self, geometry: Geometry, test_input: TestInput, addresses: Addresses) -> Launch:
        """Returns the launch on a test input. Scale factors are set so that P is the plain product."""
        reading, sizes = self.reading, sizes_at(test_input.shape)
        arguments = [bytearray(data) for data in reading.sighting.launch.arguments]
        for name, slot in reading.sighting.matrices.items():
            slot.put(addresses[name], arguments)
        for slot, role in zip(reading.slots, reading.roles, strict=True):
            slot.put(sizes[role] if role else slot.value, arguments)
        factors = sorted(reading.sighting.factors, key=lambda pair: "beta" in pair[1].name.lower())
        for number, (index, parameter) in enumerate(factors):
            arguments[index][:] = packed_number(parameter, number == 0 and "beta" not in parameter.name.lower())
        packed = tuple(map(bytes, arguments))
        return Launch(self.kernel.entry, geometry.grid, geometry.block, geometry.shared_bytes, packed)

    def upload(self, device: Device, test_input: TestInput) -> Addresses:
        """Puts the inputs on the device, and clears P if the student's host code set it."""
        addresses = super().upload(device, test_input)
        if self.reading.clears_p:
            device.write(addresses["P"], bytes(test_input.spec.byte_counts(test_input.shape)["P"]))
        return addresses


class Readings(Struct, frozen=True):
    """The outcome of the search."""

    best: LaunchReading  # under which the kernel does best
    own: LaunchReading  # which gives the student's own launch at its own size, mistakes included
    square: KernelRun | None  # under `best`, at another size than the program's own
    is_settled: bool  # no reading of unequal sides that is still untried could be right
    takes_any_shape: bool  # under `best`, it was right at three different sides

    @property
    def is_confirmed(self) -> bool:
        """Whether the kernel has given the right product under our launch, which shows that we read it rightly."""
        return _is_right(self.square)


# Launches the kernel as a reading says, and may stop at the first hazard if it is told to be quick.
TryReading = Callable[[LaunchReading, Shape, bool], KernelRun | None]


def find_readings(starts: Sequence[LaunchReading], attempt: TryReading, is_square: bool) -> Readings:
    """Returns the best reading. `starts` has one for each order of the inputs, whose roles and rule are yet to set."""
    tries = []
    for reading in islice(_at_a_square(starts), _MOST_TRIES):
        side = 2 * reading.rule.step * (1 + (2 * reading.rule.step in reading.sighting.shape))
        tries.append((reading, attempt(reading, (side, side, side), True)))
        if ((run := tries[-1][1]) and run.flawless) or sum(bool(run and run.endless) for _, run in tries) > 1:
            break
    if not any(_is_right(run) for _, run in tries):  # a quick run ends at its first hazard, however right the rest
        cut_short = [(reading, run.shape) for reading, run in tries if run and run.hazards and not run.endless]
        reruns = ((reading, attempt(reading, shape, False)) for reading, shape in cut_short[:_MOST_RERUNS])
        tries += islice((pair for pair in reruns if _is_right(pair[1])), 1)
    best, square = max(tries, key=lambda pair: (bool(pair[1] and pair[1].flawless), _is_right(pair[1])))
    sighting, is_settled, is_right = best.sighting, True, False
    options = list(islice(_at_unequal_sides(best), _MOST_TRIES + 1))
    if not is_square or len(set(sighting.shape)) > 1:
        allowed = [each for each in options[:_MOST_TRIES] if each.fits_own_launch or _is_right(square)]
        allowed = allowed if _is_right(square) else allowed[: 1 if square and square.endless else _TRIES_IF_WRONG]
        best, is_right = _best_at_unequal_sides(allowed, attempt)
        is_settled = is_right or len(options) <= _MOST_TRIES or not _is_right(square)
    return Readings(best, as_launched(best, [sighting])[0], square, is_settled, is_right)


def as_launched(best: LaunchReading, sightings: Sequence[Sighting]) -> tuple[LaunchReading, bool]:
    """Returns the reading nearest to the best one that gives sighted launches, mistakes included, and if it gives all.

    It is a reading of the first.
    """
    passed = [{(slot.parameter, slot.offset): slot for slot in each.integers} for each in sightings]
    sizes = [sizes_at(each.shape) for each in sightings]

    def role_of(slot: Slot, role: str | None) -> str | None:
        if role is None or slot.parameter is None:
            return role
        values = [each.get((slot.parameter, slot.offset), slot).value for each in passed]
        return next((other for other in (role, *sizes[0]) if [each[other] for each in sizes] == values), None)

    slots = tuple(passed[0].get((slot.parameter, slot.offset), slot) for slot in best.slots)
    roles = tuple(map(role_of, slots, best.roles))
    rule, fits = rule_as_launched(best.rule, [(each.launch, each.shape) for each in sightings])
    own = replace(best, sighting=sightings[0], slots=slots, roles=roles, rule=rule)
    return own, fits and roles.count(None) == best.roles.count(None)


def bound(reading: LaunchReading, build: DeviceSide) -> ReadBinding | None:
    """Returns the binding of a reading's kernel in any build of the program, or None if that lacks the kernel."""
    wanted = reading.sighting.kernel
    same = [kernel for kernel in build.kernels if kernel.name == wanted.name and kernel.parameters == wanted.parameters]
    return ReadBinding(same[0], (), reading=reading) if same else None


def _is_right(run: KernelRun | None) -> bool:
    return run is not None and run.product.pattern == "right"


def _at_a_square(starts: Sequence[LaunchReading]) -> Iterator[LaunchReading]:
    """Yields what differs at a square. An integer that is also a side of the block may be a tile's, not P's."""
    first = starts[0].sighting
    for rule, start in product(candidate_rules(first.launch, first.shape, first.kernel.block_axes), starts):
        sizes, block = sizes_at(start.sighting.shape), start.sighting.launch.block
        roles = {slot: next((role for role in sizes if sizes[role] == slot.value), None) for slot in start.slots}
        ambiguous = [slot for slot in start.slots if roles[slot] and slot.value in block][::-1][:_MOST_AMBIGUOUS]
        for kept in chain.from_iterable(combinations(ambiguous, count) for count in range(_MOST_AMBIGUOUS + 1)):
            chosen = tuple(None if slot in kept else roles[slot] for slot in start.slots)
            yield replace(start, roles=chosen, rule=rule)


def _at_unequal_sides(square: LaunchReading) -> Iterator[LaunchReading]:
    """Yields each reading that is the same at a square, likeliest first: those that fit the launch, names or custom."""
    sides = [slot for slot, role in zip(square.slots, square.roles, strict=True) if role in SIDES]
    sizes = sizes_at(square.sighting.shape)
    by_value = [[role for role in SIDES if sizes[role] == slot.value] for slot in sides]
    customs = [dict(zip(sides, custom, strict=True)) for custom in _customs(sides, square.sighting)]
    named = {slot: role for slot in sides if (role := _named(slot, square.sighting))}
    likely = [
        tuple(dict(zip(SIDES, order, strict=True))[(custom | names)[slot]] for slot in sides)
        for order in permutations(SIDES)
        for custom in customs
        for names in (named, {})
    ]
    fitting = [each for each in likely if all(role in roles for role, roles in zip(each, by_value, strict=True))]
    seen = set()
    for choice in chain(fitting, product(*by_value), likely, product(SIDES, repeat=len(sides))):
        if choice not in seen:
            seen.add(choice)
            chosen = dict(zip(sides, choice, strict=True))
            roles = tuple(chosen.get(slot, role) for slot, role in zip(square.slots, square.roles, strict=True))
            yield from (replace(square, roles=roles, rule=rule) for rule in (square.rule, square.rule.turned()))


def _customs(sides: Sequence[Slot], sighting: Sighting) -> Iterator[tuple[str, ...]]:
    """Yields the usual orders of so many sides. Where each matrix is a struct, all have their fields in one order."""
    owners = {slot.parameter: name for name, slot in sighting.matrices.items()}
    if sides and all(slot.parameter in owners for slot in sides):
        own_sides, offsets = matrix_sides((0, 1, 2)), sorted({slot.offset for slot in sides})
        for fields in product((1, 0), repeat=min(len(offsets), len(SIDES))):
            field_at = dict(zip(offsets, fields, strict=False))
            yield tuple(SIDES[own_sides[owners[slot.parameter]][field_at.get(slot.offset, 1)]] for slot in sides)
    else:
        yield USUAL_SIZES.get(len(sides), ("inner",) * len(sides))
        yield from _MORE_CUSTOMS.get(len(sides), ())


def _named(slot: Slot, sighting: Sighting) -> str | None:
    parameter = None if slot.parameter is None else sighting.kernel.parameters[slot.parameter]
    return size_named(parameter, sighting.spec) if parameter else None


def _best_at_unequal_sides(readings: Sequence[LaunchReading], attempt: TryReading) -> tuple[LaunchReading, bool]:
    """Returns the first reading that is right or, failing that, the one that fills P most cleanly."""
    step = readings[0].rule.step
    shape = (2 * step, step, 3 * step)
    for reading in readings:
        if (run := attempt(reading, shape, True)) and run.flawless:
            return reading, True

    def merit(reading: LaunchReading, run: KernelRun | None) -> tuple[int, ...]:
        if run is None:
            return ()
        stray_stores = any(hazard.access == "write" and hazard.space == "global" for hazard in run.hazards)
        return (
            _is_right(run),
            reading.fits_own_launch,
            len(set(reading.roles)),
            -run.product.unwritten,
            not stray_stores,
        )

    most_sides = max(len(set(reading.roles)) for reading in readings)
    runs = [
        (each, attempt(each, shape, False))
        for each in readings
        if len(set(each.roles)) == most_sides or each.fits_own_launch
    ]
    best, run = max(runs, key=lambda pair: merit(*pair))
    return best, _is_right(run)
