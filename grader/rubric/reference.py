"""Draws the reference page of rubric keys from their declarations.

python -m grader.rubric.reference > docs/rubric-keys.md
"""

import json
from collections.abc import Iterator
from inspect import get_annotations

import msgspec
from msgspec import inspect as types

from grader.rubric.schema import Rubric

_INTRODUCTION = """\
# Rubric keys

This page is generated from `grader/rubric/`, and lists every key of [a rubric](rubrics.md). A dot stands for nesting,
and `ID` for a name that you choose. The default `[]` marks a list, and `{}` a mapping.

A rubric may also have `extends`: a built-in name or a path, or a list of them, of which later ones win. Mappings are
merged key by key, `null` removes a key, and any other value replaces the old one. A required key may be inherited,
and a path is relative to the file that gives it.

A size is one number for a square, or `[rows, inner, cols]`. Sides are at most 256, or 4,096 in `large_sizes`.
"""
_COLUMNS = "| Key | Default | Meaning |\n|---|---|---|"
# Each key that has a row already: the class that declares it, and its name.
Listed = set[tuple[type, str]]


def reference_page() -> str:
    """Returns the page as Markdown: a table for the top level, and one for each of its groups of keys."""
    top = types.type_info(Rubric)
    assert isinstance(top, types.StructType)
    listed: Listed = set()
    rows, sections = [], []
    for field in _keys_of(top):
        groups = list(_groups_in(field.type))
        if not groups:
            rows.append(_row(field.name, field))
        for _, group in groups:
            table = "\n".join([_COLUMNS, *_rows(group, "", listed)])
            sections.append(f"## `{field.name}`\n\n{_meaning(field)}\n\n{table}\n")
    return "\n".join([_INTRODUCTION, "## The top level\n", _COLUMNS, *rows, "", *sections])


def _rows(group: types.StructType, prefix: str, listed: Listed) -> Iterator[str]:
    """Yields a row for each key of a group and of the groups inside it. A key that groups share has only one."""
    fields = [field for field in _keys_of(group) if _declaration(group, field) not in listed]
    listed.update(_declaration(group, field) for field in fields)
    for field in fields:
        yield _row(prefix + field.name, field)
        for suffix, inner in _groups_in(field.type):
            yield from _rows(inner, f"{prefix}{field.name}{suffix}.", listed)


def _row(path: str, field: types.Field) -> str:
    cells = (f"`{path}`", _default(field), _meaning(field))
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def _keys_of(group: types.StructType) -> list[types.Field]:
    return [field for field in group.fields if not _notes_on(field.type)[1].get("internal")]


def _declaration(group: types.StructType, field: types.Field) -> tuple[type, str]:
    return next(cls for cls in group.cls.__mro__ if field.name in get_annotations(cls)), field.name


def _meaning(field: types.Field) -> str:
    """Returns a key's description, which must name each word that the key takes."""
    description, _ = _notes_on(field.type)
    if not description:
        raise ValueError(f"the rubric key {field.name} has no description")
    if unnamed := [word for word in _choices_in(field.type) if f"`{word}`" not in description]:
        raise ValueError(f"the description of the rubric key {field.name} leaves out {unnamed}")
    return description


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


def _choices_in(kind: types.Type) -> Iterator[object]:
    """Yields the fixed words that a value may be or hold."""
    match kind:
        case types.LiteralType(values=values):
            yield from values
        case types.Metadata(type=inner) | types.VarTupleType(item_type=inner):
            yield from _choices_in(inner)
        case types.UnionType(types=choices):
            yield from (word for choice in choices for word in _choices_in(choice))


def _default(field: types.Field) -> str:
    if field.required:
        return "required"
    default = field.default if field.default_factory is msgspec.NODEFAULT else field.default_factory()
    if default in (None, "") or isinstance(default, msgspec.Struct) or _notes_on(field.type)[1].get("written_as"):
        return ""
    return f"`{default if isinstance(default, str) else json.dumps(default)}`"


if __name__ == "__main__":
    print(reference_page(), end="")
