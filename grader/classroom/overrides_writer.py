"""Edits the text of `overrides.yaml` in place, so that the instructor's own entries, order and comments stay.

The reader's parser says where each entry stands. Only the entries that change are written anew.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from itertools import pairwise
from typing import Any

import msgspec
import yaml

from grader.classroom.overrides import FORMAT, Deduction, Entry, EntryKey, NamedAdjustment
from grader.classroom.overrides_reader import LOADER, composed
from grader.classroom.typed import match_name

Tree = Mapping[str, Any]  # nested as the file is, down to its entries
Splice = tuple[int, int, str]  # the start and end of some text, and what takes its place
_NO_LINE_LIMIT = 10**9


def edited_text(
    text: str, old: Mapping[EntryKey, Entry], new: Mapping[EntryKey, Entry], students: Collection[str]
) -> str:
    """Returns `text`, which reads as `old`, changed to read as `new`. `students` holds every id that it may name."""
    editor = _Editor(text if text.endswith("\n") or not text else f"{text}\n", students)
    root = composed(editor.text)
    if isinstance(root, yaml.MappingNode) and editor.is_plain_block(root):
        splices = list(editor.splices(root, _tree(old), _tree(new), ()))
    else:
        lines = [*editor.comments(0, len(editor.text)), f"format: {FORMAT}", *_lines(_tree(new), ())]
        splices = [(0, len(editor.text), "\n".join(lines) + "\n")]
    pieces, at = [], 0
    for start, end, replacement in splices:
        pieces += [editor.text[at:start], replacement]
        at = end
    return "".join([*pieces, editor.text[at:]])


class _Editor:
    """A valid file's text. Only the entries that may change are split into tokens, since that is slow."""

    def __init__(self, text: str, students: Collection[str]) -> None:
        self.text, self.students = text, students

    def is_plain_block(self, node: yaml.Node) -> bool:
        """Returns whether the node is a mapping with a line for each key, which no alias shares."""
        return isinstance(node, yaml.MappingNode) and not node.flow_style and self.text[_index(node.start_mark)] != "&"

    def splices(self, node: yaml.MappingNode, old: Tree, new: Tree, path: tuple[str, ...]) -> Iterator[Splice]:
        """Yields, in order, the edits that turn one block mapping from `old` into `new`."""
        known = self.students if path in (("students",), ("adjustments",)) else {*old, *new}
        starts = [self.text.rfind("\n", 0, key.start_mark.index) + 1 for key, _ in node.value]
        first_key = self.text[starts[0] : node.value[0][0].end_mark.index]
        indent = first_key.removesuffix(first_key.lstrip(" "))
        added = dict(new)
        for (key, value), start, stop in zip(node.value, starts, [*starts[1:], _index(node.end_mark)], strict=True):
            name = match_name(key.value, known) or ""
            before, after = old.get(name), added.pop(name, None)
            # What an alias shares is written out, so that a change to one student cannot reach another.
            if before == after and not self._is_shared(start, stop):
                continue
            if isinstance(after, dict) and self.is_plain_block(value):
                yield from self.splices(value, before or {}, after, (*path, name))
                continue
            end = self._end_of_entry(start, stop)
            lines = [*self.comments(start, end), *_lines({name: after} if after is not None else {}, path)]
            yield start, end, "".join(f"{indent}{line}\n" for line in lines)
        if added:
            end = self._end_of_entry(start, stop)
            yield end, end, "".join(f"{indent}{line}\n" for line in _lines(added, path))

    def comments(self, start: int, end: int) -> list[str]:
        """Returns the `#` comments in a stretch of the text: between its tokens, or after the `|` of a long text."""
        spans = self._spans(start, end)
        gaps = [self.text[left[1] : right[0]] for left, right in pairwise([(start, start), *spans, (end, end)])]
        gaps += [self.text[first:last].partition("\n")[0] for first, last in spans if self.text[first] in "|>"]
        return re.findall("#.*", "\n".join(gaps))

    def _spans(self, start: int, stop: int) -> list[tuple[int, int]]:
        """Returns where each token that has text starts and ends, in a stretch of whole entries."""
        tokens = yaml.scan(self.text[start:stop], LOADER)
        spans = ((start + _index(token.start_mark), start + _index(token.end_mark)) for token in tokens)
        return [(first, last) for first, last in spans if first < last]

    def _end_of_entry(self, start: int, stop: int) -> int:
        """Returns the end of the line of an entry's last token. The comments between it and `stop` are not its own."""
        return self.text.index("\n", self._spans(start, stop)[-1][1] - 1) + 1

    def _is_shared(self, start: int, stop: int) -> bool:
        """Returns whether an entry has an anchor or an alias."""
        has_sign = re.search("[&*]", self.text[start:stop])
        return bool(has_sign) and any(self.text[first] in "&*" for first, _ in self._spans(start, stop))


def _index(mark: Any) -> int:
    """Returns a mark's place in the text. Only a node that was made by hand has no marks."""
    return int(mark.index)


def _tree(entries: Mapping[EntryKey, Entry]) -> Tree:
    tree: dict[str, Any] = {"students": {}}
    for (section, owner, name), entry in entries.items():
        tree.setdefault(section, {}).setdefault(owner, {})[name] = entry
    return tree


def _lines(tree: Tree, path: tuple[str, ...]) -> Iterator[str]:
    """Yields the lines of a mapping that stands under the keys in `path`."""
    for name, value in tree.items():
        key = _quoted(name) if path else name
        if isinstance(value, dict):
            yield f"{key}:"
            yield from (f"  {line}" for line in _lines(value, (*path, name)))
        else:
            yield f"{key}: {_entry(value)}"


def _entry(record: Entry) -> str:
    """Returns the record as a mapping on one line, without the fields that have their default."""
    fields = msgspec.to_builtins(record)
    if isinstance(record, Deduction):
        del fields["name"]
        fields = {"points": 0} | fields
    elif not isinstance(record, NamedAdjustment) and record.score is None:
        fields["deductions"] = [deduction.name for deduction in record.deductions]
    written = {name: _value(value) for name, value in fields.items()}
    if isinstance(record, NamedAdjustment):
        written["points"] = f"{record.points:+.10g}"
    return "{" + ", ".join(f"{name}: {value}" for name, value in written.items()) + "}"


def _value(value: str | float | list[str]) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_quoted, value))}]"
    return _quoted(value) if isinstance(value, str) else f"{value:.10g}"


def _quoted(text: str) -> str:
    """Returns the text in double quotes, so that every YAML reader takes `007` or `no` as text."""
    return yaml.dump(text, Dumper=yaml.CSafeDumper, default_style='"', width=_NO_LINE_LIMIT, allow_unicode=True).strip()
