"""What a row of the instruction tables says, and how it becomes an operation."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

Array = NDArray[Any]

DTYPES: dict[str, np.dtype[Any]] = {
    "pred": np.dtype(np.bool_),
    **{f"{kind}{8 * size}": np.dtype(f"u{size}") for kind in "bu" for size in (1, 2, 4, 8)},
    **{f"s{8 * size}": np.dtype(f"i{size}") for size in (1, 2, 4, 8)},
    **{f"f{8 * size}": np.dtype(f"f{size}") for size in (2, 4, 8)},
    "bf16": np.dtype(np.uint16),
    "tf32": np.dtype(np.uint32),
    "f16x2": np.dtype(np.uint32),
    "bf16x2": np.dtype(np.uint32),
}


class Operation(Struct, frozen=True):
    """What one opcode does, and the types of its operands.

    `apply` takes an array for each source, with an entry a thread, and changes none. The caller mutes NumPy's warnings.
    """

    results: tuple[str, ...]
    sources: tuple[str, ...]
    apply: Callable[..., Any]  # gives an array, or a tuple of them for two results
    flops: int = 0
    multiplies: int = 0


class Opcode(Struct, frozen=True):
    """An opcode in its parts. `"rn" in opcode` tests for a modifier."""

    name: str
    modifiers: frozenset[str]
    types: tuple[str, ...]

    @classmethod
    def parse(cls, text: str) -> "Opcode":
        """Splits a dotted opcode."""
        name, *parts = text.split(".")
        return cls(name, frozenset(parts) - DTYPES.keys(), tuple(part for part in parts if part in DTYPES))

    def __contains__(self, modifier: str) -> bool:
        return modifier in self.modifiers

    def choice(self, among: Any, default: str = "") -> str:
        """Returns the modifier that is one of `among`."""
        return next((modifier for modifier in self.modifiers if modifier in among), default)


class OpcodeRow(Struct, frozen=True):
    """A family of opcodes.

    `form` is spelled as in the PTX manual: "mul.rn|rz?.ftz?.f32|f64". A part lists its choices, and "?" lets it be
    left out. In `operands`, T and U are the opcode's first and second type, and W is T at twice the width.
    `function` takes the opcode and then the sources; a NumPy ufunc takes only the sources.
    """

    form: str
    operands: str
    function: Callable[..., Any]
    flops: int = 0
    multiplies: int = 0

    def parts(self) -> list[list[str]]:
        """Returns the choices for each part of the opcode; "" where it may be left out."""
        return [part.rstrip("?").split("|") + [""] * part.endswith("?") for part in self.form.split(".")]

    def matches(self, opcode: Opcode) -> bool:
        """Returns whether the opcode is of this family."""
        if not self.form.startswith(opcode.name + "."):
            return False
        types = [part for part in self.parts()[1:] if part[0] in DTYPES]
        if len(types) != len(opcode.types) or any(t not in part for t, part in zip(opcode.types, types, strict=True)):
            return False
        # Modifiers come in any order, so each part takes one of them, and none may be left over.
        left = set(opcode.modifiers)
        for part in self.parts()[1:]:
            if taken := left.intersection(part):
                left.remove(taken.pop())
            elif part[0] not in DTYPES and "" not in part:
                return False
        return not left

    def bind(self, opcode: Opcode) -> Operation:
        """Returns the operation for an opcode that matches."""
        first = opcode.types[0]
        names = {"T": first, "U": opcode.types[-1], "W": f"{first[0]}{16 * DTYPES[first].itemsize}"}
        results, sources = (tuple(names.get(name, name) for name in side.split()) for side in self.operands.split("="))
        apply = self.function if isinstance(self.function, np.ufunc) else partial(self.function, opcode)
        halves = 2 if first.endswith("x2") else 1
        return Operation(results, sources, apply, self.flops * halves, self.multiplies * halves)


def primitive(function: Callable[..., Array]) -> Callable[..., Array]:
    """Makes a function of arrays one that compiled code has as a single step, as it has NumPy's own functions."""

    @wraps(function)
    def dispatch(*arrays: Any) -> Any:
        for each in arrays:
            if not isinstance(each, np.ndarray):
                return each.__array_function__(dispatch, (), arrays, {})
        return function(*arrays)

    return dispatch


def width(values: Array) -> int:
    """Returns the size of one value in bits."""
    return 8 * int(values.itemsize)


def unsigned(values: Array) -> Array:
    """Returns the same bits as unsigned integers."""
    return values.view(f"u{values.itemsize}")
