"""Draws the reference page of rubric keys from their declarations.

python -m grader.rubric.reference > docs/rubric-keys.md
"""

import json
from collections.abc import Iterator

import msgspec
from msgspec import inspect as types

from grader.rubric.schema import Rubric

_INTRODUCTION = """\
# Rubric keys

This page lists every key of a rubric. [Rubrics](rubrics.md) shows how to write one. The page is drawn from the
declarations in `grader/rubric/`, with `python -m grader.rubric.reference > docs/rubric-keys.md`.

Any rubric may also have `extends`: a built-in name or a path, or a list of them. Later ones win, and a required key may
be inherited. A size is one number for a square, or `[rows, inner, cols]`. Sides are at most 256, or 4,096
in `large_sizes`.
"""


def reference_page() -> str:
    """Returns the page as Markdown: a table for the top level, and one for each group of keys."""
    top = types.type_info(Rubric)
    assert isinstance(top, types.StructType)
    return "\n".join([_INTRODUCTION, *_tables(top, "", seen={})])


def _tables(group: types.StructType, path: str, seen: dict[type, str]) -> Iterator[str]:
    """Yields the table of one group of keys, and then those of the groups inside it that have none yet."""
    seen[group.cls] = path
    rows, inner_groups = [], []
    for field in group.fields:
        description, extra = _notes_on(field.type)
        if extra.get("internal"):
            continue
        if not description:
            raise ValueError(f"the rubric key {path}.{field.name} has no description")
        for suffix, inner in _groups_in(field.type):
            if inner.cls not in seen:
                seen[inner.cls] = f"{path}.{field.name}{suffix}".strip(".")
                inner_groups.append(inner)
        kind = "a path" if extra.get("written_as") == "path" else _in_words(field.type, seen)
        cells = (f"`{field.name}`", kind, _default(field), description)
        rows.append("| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |")
    heading = f"## `{path}`" if path else "## The top level"
    yield "\n".join([heading, "", "| Key | Value | Default | Meaning |", "|---|---|---|---|", *rows, ""])
    for inner in inner_groups:
        yield from _tables(inner, seen[inner.cls], seen)


def _notes_on(kind: types.Type) -> tuple[str, dict[str, object]]:
    """Returns a key's description, and what else its declaration notes."""
    if not isinstance(kind, types.Metadata):
        return "", {}
    return (kind.extra_json_schema or {}).get("description", ""), kind.extra or {}


def _groups_in(kind: types.Type) -> Iterator[tuple[str, types.StructType]]:
    """Yields the groups of keys that a value may hold, each with what it adds to the path."""
    match kind:
        case types.StructType():
            yield "", kind
        case types.Metadata(type=inner):
            yield from _groups_in(inner)
        case types.UnionType(types=choices):
            yield from (found for choice in choices for found in _groups_in(choice))
        case types.DictType(value_type=inner):
            yield from ((f".ID{suffix}", group) for suffix, group in _groups_in(inner))
        case types.VarTupleType(item_type=inner):
            yield from ((f"[]{suffix}", group) for suffix, group in _groups_in(inner))


def _in_words(kind: types.Type, paths: dict[type, str]) -> str:
    """Describes the values that a key takes."""
    match kind:
        case types.Metadata(type=inner):
            return _in_words(inner, paths)
        case types.UnionType(types=choices):
            described = (_in_words(choice, paths) for choice in choices if not isinstance(choice, types.NoneType))
            return " or ".join(dict.fromkeys(described))
        case types.LiteralType(values=values):
            return ", ".join(f"`{value}`" for value in values)
        case types.StructType(cls=cls):
            return f"the keys of `{paths[cls]}`"
        case types.DictType(value_type=inner):
            return f"a mapping to {_in_words(inner, paths)}"
        case types.VarTupleType(item_type=types.LiteralType() | types.StructType() as inner):
            return f"a list of {_in_words(inner, paths)}"
        case types.VarTupleType() | types.TupleType():
            return "a list"
        case types.IntType() | types.FloatType():
            return "a number"
        case types.BoolType():
            return "`true` or `false`"
    return "text"


def _default(field: types.Field) -> str:
    if field.required:
        return "required"
    default = None if field.default is msgspec.NODEFAULT else field.default
    if default is None or isinstance(default, msgspec.Struct) or default in ("", ()):
        return ""
    return f"`{default if isinstance(default, str) else json.dumps(default)}`"


if __name__ == "__main__":
    print(reference_page(), end="")
