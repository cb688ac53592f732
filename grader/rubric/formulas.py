"""The formulas of a rubric's questions: Python's arithmetic and comparisons on named numbers, and nothing else."""

import ast
import math
import operator
import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

Formula = str | float
Value = float | tuple[float, ...]  # a tuple is a shape, such as a dim3

_OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.Not: operator.not_,
    ast.Eq: math.isclose,
    ast.NotEq: lambda left, right: not math.isclose(left, right),
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_FUNCTIONS: dict[str, Callable[..., float]] = {
    "ceil": math.ceil,
    "floor": math.floor,
    "sqrt": math.sqrt,
    "min": min,
    "max": max,
}
FIELD = re.compile(r"\{([^{}]+)\}")  # a formula inside a sentence


class NoValue(ValueError):
    """A sound formula that has no value here: it divides by zero, or names what was not measured."""


def value_of(formula: Formula, names: Mapping[str, float]) -> Value:
    """Returns the formula's value. Raises NoValue if it has none with these names."""
    tree = _parsed(str(formula))
    try:
        if isinstance(tree, ast.Tuple):
            return tuple(_evaluated(side, names) for side in tree.elts)
        return _evaluated(tree, names)
    except KeyError as error:
        raise NoValue(f"unknown name {error}") from None
    except (ArithmeticError, ValueError, TypeError) as error:
        raise NoValue(f"{formula!r} has no value ({error})") from None


def is_dim3(formula: Formula) -> bool:
    """Returns whether the formula lists sides, as `(32, 32)` does."""
    return isinstance(_parsed(str(formula)), ast.Tuple)


def is_ratio(formula: Formula) -> bool:
    """Returns whether the formula is two terms with a colon between, as `1:16` is."""
    return str(formula).count(":") == 1


def names_in(formula: Formula) -> set[str]:
    """Returns the names that the formula needs values for."""
    return {node.id for node in ast.walk(_parsed(str(formula))) if isinstance(node, ast.Name)} - set(_FUNCTIONS)


@lru_cache(maxsize=4096)
def _parsed(formula: str) -> ast.expr:
    source = "({}) / ({})".format(*formula.split(":")) if is_ratio(formula) else formula.strip()
    try:
        tree = ast.parse(source.replace("^", "**"), mode="eval").body
    except SyntaxError:
        raise ValueError(f"{formula!r} is not a formula") from None
    for node in ast.walk(tree):
        if not _is_allowed(node) or (isinstance(node, ast.Tuple) and node is not tree):
            raise ValueError(f"{formula!r} may hold only numbers, names, arithmetic and {', '.join(_FUNCTIONS)}")
    return tree


def _is_allowed(node: ast.AST) -> bool:
    match node:
        case ast.Constant(value):
            return isinstance(value, int | float)
        case ast.Call(function, _, keywords):
            return isinstance(function, ast.Name) and function.id in _FUNCTIONS and not keywords
        case ast.Name() | ast.Load() | ast.Tuple() | ast.IfExp() | ast.BoolOp() | ast.boolop():
            return True
    return isinstance(node, ast.BinOp | ast.UnaryOp | ast.Compare) or type(node) in _OPERATORS


def _evaluated(node: ast.expr, names: Mapping[str, float]) -> float:
    def of(child: ast.expr) -> float:
        return _evaluated(child, names)

    match node:
        case ast.Constant(int() | float() as value):
            return float(value)
        case ast.Name(name):
            return float(names[name])
        case ast.BinOp(left, sign, right):
            return float(_OPERATORS[type(sign)](of(left), of(right)))
        case ast.UnaryOp(prefix, operand):
            return float(_OPERATORS[type(prefix)](of(operand)))
        case ast.BoolOp(joint, operands):
            return float((all if isinstance(joint, ast.And) else any)(map(of, operands)))
        case ast.Compare(first, tests, rest):
            links = zip(tests, [first, *rest], rest, strict=False)
            return float(all(_OPERATORS[type(test)](of(left), of(right)) for test, left, right in links))
        case ast.IfExp(condition, then, otherwise):
            return of(then if of(condition) else otherwise)
        case ast.Call(ast.Name(name), arguments):
            return float(_FUNCTIONS[name](*map(of, arguments)))
    raise TypeError(ast.unparse(node))
