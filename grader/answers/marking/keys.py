"""A question's formulas, worked out for one student's kernel."""

import math
import pickle
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache

from msgspec import Struct

from grader.answers.marking.tokens import Phrases, key_of, phrases
from grader.answers.records import KernelFacts
from grader.rubric.formulas import FIELD, Formula, NoValue, Value, names_in, value_of
from grader.rubric.questions import COUNTS, KERNEL_NAMES, NearMiss, Part, Question, Units

Names = Mapping[str, float]


class Unit(Struct, frozen=True):
    worth: float
    firm: bool  # or loose
    below: bool = False  # it counts a ratio's second term


class Target(Struct, frozen=True):
    """One value that is asked for: how to know it, and what is right."""

    name: str
    part: Part
    units: dict[str, Unit]
    about: Phrases
    right: tuple[Value, ...]
    textbook: tuple[Value, ...]  # right for the textbook's kernel, which the student's is not
    near_misses: tuple[tuple[Value, NearMiss], ...]
    working: tuple[Value, ...]

    @property
    def is_shape(self) -> bool:
        return any(isinstance(value, tuple) for value in self.right)


class Key(Struct, frozen=True, eq=False):  # hashed by identity, for the cache of passages
    question: Question
    targets: tuple[Target, ...]
    units: dict[str, Unit]  # of all the targets
    symbols: dict[str, float]
    asides: Phrases  # those that describe something other than this kernel
    elsewhere: Phrases  # all of them
    is_ratio: bool
    needs_working: bool
    basis: str  # "measured", "unusual" (measured, but as no known kernel), "textbook", or "" if no kernel matters
    because: str

    @property
    def about(self) -> Phrases:
        return frozenset().union(*(target.about for target in self.targets))


def key_for(question: Question, parameters: Names, kernel: KernelFacts | None) -> Key:
    """A class has few different kernels, so each key is worked out once."""
    return _key(pickle.dumps((question, parameters, kernel)))  # a question cannot be hashed as it is


@lru_cache(maxsize=256)
def _key(arguments: bytes) -> Key:
    return _worked_out(*pickle.loads(arguments))


def _worked_out(question: Question, parameters: Names, kernel: KernelFacts | None) -> Key:
    own, textbook = _measurements(question, parameters, kernel)
    names = own or textbook
    # A wrong kernel may be described as it is, or as it was meant.
    accepted = [names, textbook] if own and kernel and not kernel.right and question.textbook else [names]
    targets = tuple(_target(name, part, accepted, textbook) for name, part in question.asked.items())
    is_usual = all(_number(question.usual_when, names))
    formulas = [part.key for part in question.asked.values() if part.key is not None] + [*question.where.values()]
    uses_kernel = any(names_in(formula).intersection(KERNEL_NAMES) for formula in formulas)
    return Key(
        question=question,
        targets=targets,
        units={word: unit for target in targets for word, unit in target.units.items()},
        symbols={key_of(name): value for name, f in question.symbols.items() for value in _number(f, names)},
        asides=frozenset(word for word, when in _units(question.asides, names, firm=True).items() if when.worth),
        elsewhere=phrases(question.asides),
        is_ratio=any(part.per for part in question.asked.values()),
        needs_working=any(_number(question.needs_working, names)),
        basis="unusual" if not is_usual else "" if not uses_kernel else "measured" if own else "textbook",
        because=_filled(question.because, names),
    )


def _filled(sentence: str, names: Names) -> str:
    """With its formulas worked out, and "load(s)" made to agree with the number before it."""
    text = FIELD.sub(lambda field: " ".join(map(shown, _values([field[1]], [names]))), sentence)
    text = re.sub(r"(?<![\d.])1 time\(s\)", "once", text)
    return re.sub(r"(?<![\d.])(1 [^\d()]+)\(s\)", r"\1", text).replace("(s)", "s")


def shown(value: Value, as_ratio: bool = False) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(shown, value))})"
    if as_ratio and 0 < value < 1e6:
        for below in range(1, 513):
            if math.isclose(value * below, round(value * below)):
                return f"{round(value * below)}:{below}"
    return f"{value:.0f}" if value % 1 == 0 else f"{value:.4g}"


def _measurements(question: Question, parameters: Names, kernel: KernelFacts | None) -> tuple[Names | None, Names]:
    """The names that formulas may use: for the student's kernel, if it ran, and for the textbook's."""
    launch: dict[str, float] = {}
    if kernel and kernel.block:
        launch = {"threads_per_block": math.prod(kernel.block), "block_x": kernel.block[0], "block_y": kernel.block[1]}
    counts = {name: getattr(kernel.measured, name) for name in COUNTS} if kernel else {}
    # A kernel that loads nothing or computes nothing gives the questions nothing to be about.
    ran = kernel is not None and all(counts.values())
    # With shared memory and no counts, nothing says what it was meant to do.
    given = {**parameters, **launch, "measured": float(ran or (kernel is not None and not kernel.shared_bytes))}
    textbook = _defined(question.where, _defined(question.textbook, given))
    if kernel is None or not ran:
        return None, textbook
    return _defined(question.where, {**given, **counts, "shared_bytes": kernel.shared_bytes}), textbook


def _defined(definitions: Mapping[str, Formula], names: Names) -> Names:
    known = dict(names)
    for name, formula in definitions.items():
        known.update((name, value) for value in _number(formula, dict(known)))
    return known


def _target(name: str, part: Part, accepted: list[Names], textbook: Names) -> Target:
    keys = [] if part.key is None else [part.key, *part.also]
    right = _values(keys, accepted)
    misses = [miss for miss in part.near_misses if any(_number(miss.when, accepted[0]))]
    units = (
        _units(part.loose_unit, accepted[0], firm=False)
        | _units(part.loose_per, accepted[0], firm=False, below=True)
        | _units(part.unit, accepted[0], firm=True)
        | _units(part.per, accepted[0], firm=True, below=True)
    )
    return Target(
        name=name,
        part=part,
        units=units,
        about=phrases((*part.about, *part.inverse_names)),
        right=right,
        textbook=tuple(value for value in _values(keys, [textbook]) if value not in right),
        near_misses=tuple((value, miss) for miss in misses for value in _values([miss.value], accepted)),
        working=_values(part.working, accepted),
    )


def _units(units: Units, names: Names, firm: bool, below: bool = False) -> dict[str, Unit]:
    worths = units if isinstance(units, dict) else dict.fromkeys(units, 1.0)
    return {key_of(word): Unit(worth, firm, below) for word, f in worths.items() for worth in _number(f, names)}


def _values(formulas: Iterable[Formula], worlds: list[Names]) -> tuple[Value, ...]:
    """Those that have a value: one that names what was not measured is left out."""
    values = []
    for formula in formulas:
        for names in worlds:
            with suppress(NoValue):
                if isinstance(value := value_of(formula, names), tuple) or math.isfinite(value):
                    values.append(value)
    return tuple(dict.fromkeys(values))


def _number(formula: Formula, names: Names) -> list[float]:
    """Its value, or nothing."""
    values = _values([formula], [names]) if isinstance(formula, str) else [float(formula)]
    return [value for value in values if isinstance(value, float)]
