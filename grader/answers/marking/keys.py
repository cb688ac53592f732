"""Works out a question's key for one student's kernel."""

import math
import pickle
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from grader.answers.marking.glossary import Glossary, glossary_of
from grader.answers.records import KernelFacts
from grader.rubric.formulas import FIELD, Formula, NoValue, Value, value_of
from grader.rubric.questions import COUNTS, KERNEL_NAMES, Form, NearMiss, Part, Question, names_in_key, with_definitions

Names = Mapping[str, float]


class PartKey(Struct, frozen=True):
    """What is right, and what is nearly right, for one value."""

    right: tuple[Value, ...]
    textbook: tuple[Value, ...]  # right for the textbook's kernel, which the student's is not
    near_misses: tuple[tuple[Value | None, NearMiss], ...]  # one with no value goes by what the answer says


class Key(Struct, frozen=True):
    """All that is needed to mark one question for one student."""

    glossary: Glossary
    parts: dict[str, PartKey]
    needs_working: bool
    # Where the counts come from. "unusual" is measured, but unlike any kernel that the rubric knows.
    basis: Literal["measured", "unusual", "textbook", ""]
    because: str


def key_for(question: Question, parameters: Names, kernel: KernelFacts | None) -> Key:
    """Returns the question's key. A class has few different kernels, so each key is worked out once."""
    return _key(pickle.dumps((question, parameters, kernel)))  # a question cannot be hashed as it is


def shown(value: Value, form: Form = "number") -> str:
    """Returns a value as a person would write it."""
    if isinstance(value, tuple):
        return f"({', '.join(map(shown, value))})"
    if form == "ratio" and 0 < value < 1e6:
        for below in range(1, 513):
            if math.isclose(value * below, round(value * below)):
                return f"{round(value * below)}:{below}"
    return f"{value:.0f}" if value % 1 == 0 and value < 1e15 else f"{value:.6g}"


@lru_cache(maxsize=256)
def _key(arguments: bytes) -> Key:
    question, parameters, kernel = pickle.loads(arguments)
    measured, textbook = _counts(question, parameters, kernel)
    names = measured or textbook
    accepted = [names]
    if measured and question.intended and _holds(question.intended_when, measured):
        intended = {name: value for name, formula in question.intended.items() for value in _numbers(formula, names)}
        accepted.append(with_definitions({**measured, **intended}, question.where))
    is_usual = any(_holds(question.usual_when, counts) for counts in accepted)
    if measured and kernel and not kernel.right and question.textbook:
        accepted.append(textbook)  # a wrong kernel may be described as the textbook has it
    uses_kernel = names_in_key(question).intersection(KERNEL_NAMES)
    return Key(
        glossary=glossary_of(question, names),
        parts={name: _part_key(part, accepted, textbook) for name, part in question.asked.items()},
        needs_working=_holds(question.needs_working, names),
        basis="unusual" if not is_usual else "" if not uses_kernel else "measured" if measured else "textbook",
        because=_filled(question.because, names),
    )


def _counts(question: Question, parameters: Names, kernel: KernelFacts | None) -> tuple[Names | None, Names]:
    """Returns the names that formulas may use: for the student's kernel, if it ran, and for the textbook's."""
    launch: dict[str, float] = {}
    if kernel and kernel.block:
        launch = {"threads_per_block": math.prod(kernel.block), "block_x": kernel.block[0], "block_y": kernel.block[1]}
    counts = {name: getattr(kernel.measured, name) for name in COUNTS} if kernel else {}
    # A kernel that loads nothing or computes nothing gives the questions nothing to be about.
    ran = kernel is not None and all(counts.values())
    # With shared memory and no counts, nothing says what it was meant to do.
    given = {**parameters, **launch, "measured": float(ran or (kernel is not None and not kernel.shared_bytes))}
    textbook = with_definitions(with_definitions(given, question.textbook), question.where)
    if kernel is None or not ran:
        return None, textbook
    return with_definitions({**given, **counts, "shared_bytes": kernel.shared_bytes}, question.where), textbook


def _part_key(part: Part, accepted: list[Names], textbook: Names) -> PartKey:
    keys = [] if part.key is None else [part.key, *part.also]
    right = _values(keys, accepted)
    misses = [miss for miss in part.near_misses if _holds(miss.when, accepted[0])]
    return PartKey(
        right=right,
        textbook=tuple(value for value in _values(keys, [textbook]) if value not in right),
        near_misses=tuple(
            (value, miss)
            for miss in misses
            for value in ([None] if miss.value is None else _values([miss.value], accepted))
        ),
    )


def _filled(sentence: str, names: Names) -> str:
    """Returns the sentence with its formulas worked out, and "load(s)" made to agree with the number before it."""
    text = FIELD.sub(lambda field: " ".join(map(shown, _values([field[1]], [names]))), sentence)
    text = re.sub(r"(?<![\d.])1 time\(s\)", "once", text)
    return re.sub(r"(?<![\d.])(1 [^\d()]+)\(s\)", r"\1", text).replace("(s)", "s")


def _values(formulas: Iterable[Formula], accepted: list[Names]) -> tuple[Value, ...]:
    """Returns each formula's value under each set of counts. One that names what was not measured is left out."""
    values = []
    for formula in formulas:
        for names in accepted:
            with suppress(NoValue):
                if isinstance(value := value_of(formula, names), tuple) or math.isfinite(value):
                    values.append(value)
    return tuple(dict.fromkeys(values))


def _numbers(formula: Formula, names: Names) -> list[float]:
    return [value for value in _values([formula], [names]) if isinstance(value, float)]


def _holds(formula: Formula, names: Names) -> bool:
    return any(_numbers(formula, names))
