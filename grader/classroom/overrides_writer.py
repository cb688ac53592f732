"""Puts decisions into the text of `overrides.yaml`, leaving every other line as its author typed it."""

import re
from collections.abc import Collection
from itertools import pairwise

import msgspec
import yaml

from grader.classroom.overrides import FORMAT, Override, is_blank, meant, tree_of

_WIDE = 1_000_000


def with_override(text: str, student: str, criterion: str, override: Override, known: Collection[str]) -> str:
    """`text` must be valid. `known` holds the students' ids."""
    text = text if text.endswith("\n") else f"{text}\n"
    root = tree_of(text)
    if root is None or is_blank(root):
        return with_override(f"{text}format: {FORMAT}\n", student, criterion, override, known)
    value = msgspec.to_builtins(override)
    value |= {name: int(number) for name, number in value.items() if isinstance(number, float) and number.is_integer()}
    path = ["students", student, criterion]
    holder, holder_key = root, None
    while isinstance(holder, yaml.MappingNode) and path:
        names = known if len(path) == 2 else path[:1]
        found = next(((key, node) for key, node in holder.value if meant(key.value, names) == path[0]), None)
        if found is None:
            return _added(text, holder, path, value)
        in_braces = bool(holder.flow_style)
        (holder_key, holder), path = found, path[1:]
    assert holder_key is not None
    return _replaced(text, holder_key, holder, path, value, in_braces)


def _added(text: str, mapping: yaml.MappingNode, path: list[str], value: object) -> str:
    if mapping.flow_style and mapping.value:
        at = mapping.start_mark.index + 1
        return f"{text[:at]}{_inline(_nested(path, value))[1:-1]}, {text[at:]}"
    if mapping.flow_style:
        return f"{text[: mapping.start_mark.index]}{_inline(_nested(path, value))}{text[mapping.end_mark.index :]}"
    at = text.index("\n", _end(mapping) - 1)
    return f"{text[:at]}{_lines(path, value, mapping.value[0][0].start_mark.column)}{text[at:]}"


def _replaced(text: str, key: yaml.Node, old: yaml.Node, path: list[str], value: object, in_braces: bool) -> str:
    """Of a criterion's old entry, or of the blank where a student or all of them belong."""
    end = max(_end(old), text.index(":", key.end_mark.index) + 1)
    end -= text[end - 1] == "\n"
    rest_of_line, _, rest = text[end:].partition("\n")
    value_text = f" {_inline(_nested(path, value))}{rest_of_line}"
    if path and not in_braces:
        value_text = rest_of_line + _lines(path, value, key.start_mark.column + 2)
    remarks = "".join(f"{' ' * key.start_mark.column}{remark}\n" for remark in _remarks(text, key, old))
    return f"{text[: key.end_mark.index]}:{value_text}\n{remarks}{rest}"


def _remarks(text: str, key: yaml.Node, entry: yaml.Node) -> list[str]:
    """The YAML comments inside an entry: whatever follows a # between its words."""
    words = [node for pair in entry.value for node in pair] if isinstance(entry, yaml.MappingNode) else [entry]
    gaps = (text[before.end_mark.index : after.start_mark.index] for before, after in pairwise([key, *words]))
    return [remark for gap in gaps for remark in re.findall("#.*", gap)]


def _end(node: yaml.Node) -> int:
    """Where its last value ends. A block's own end lies past the comments that follow it."""
    while isinstance(node, yaml.MappingNode) and not node.flow_style:
        node = node.value[-1][1]
    return int(node.end_mark.index)


def _nested(path: list[str], value: object) -> object:
    return {path[0]: _nested(path[1:], value)} if path else value


def _lines(path: list[str], value: object, indent: int) -> str:
    keys = [f"\n{' ' * (indent + 2 * depth)}{_inline([name])[1:-1]}:" for depth, name in enumerate(path)]
    return f"{''.join(keys)} {_inline(value)}"


class _OneLine(yaml.SafeDumper):
    def represent_text(self, text: str) -> yaml.Node:
        return self.represent_scalar("tag:yaml.org,2002:str", text, None if text.isprintable() else '"')


_OneLine.add_representer(str, _OneLine.represent_text)


def _inline(value: object) -> str:
    return yaml.dump(
        value, Dumper=_OneLine, default_flow_style=True, sort_keys=False, allow_unicode=True, width=_WIDE
    ).strip()
