"""Edits `overrides.yaml` with ruamel.yaml, which keeps the instructor's own entries, order and comments."""

import io
from collections.abc import Collection, Iterator
from typing import Any

import msgspec
from ruamel.yaml import YAML, CommentToken, ScalarNode
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.error import YAMLError
from ruamel.yaml.resolver import VersionedResolver
from ruamel.yaml.scalarstring import DoubleQuotedScalarString

from grader.classroom.overrides import FORMAT, Deduction, Override, Overrides
from grader.classroom.overrides_reader import DEDUCTION_FIELDS
from grader.classroom.typed import match_name
from grader.errors import UsageError

_NO_LINE_LIMIT = 10**9


class _TextResolver(VersionedResolver):
    """Takes every value as text, as the reader does, so that the ids 007 and 7 stay two students."""

    def resolve(self, kind: Any, value: Any, implicit: Any) -> Any:
        if kind is ScalarNode and value:
            return self.DEFAULT_SCALAR_TAG
        return super().resolve(kind, value, implicit)


class OverridesDocument:
    """The text of a valid overrides file, open for editing."""

    def __init__(self, text: str, contents: Overrides, students: Collection[str]) -> None:
        """`contents` is what the reader made of `text`, and `students` holds every id that it may name."""
        self._students = students
        self._yaml = YAML()
        self._yaml.Resolver = _TextResolver
        self._yaml.preserve_quotes = True
        self._yaml.allow_duplicate_keys = True  # as in the unquoted comment {comment: no, no, no}
        self._yaml.width = _NO_LINE_LIMIT
        try:
            self._root = self._yaml.load(text)
        except YAMLError as error:
            raise UsageError(
                f"Nothing was saved, since overrides.yaml cannot be edited as it stands: {error}"
            ) from None
        if not isinstance(self._root, CommentedMap):
            remarks = "".join(f"{line}\n" for line in text.split("\n") if line.lstrip().startswith("#"))
            self._root = self._yaml.load(f"{remarks}format: {FORMAT}\n")
        self._remarks_to_keep = list(_remarks(self._root))
        self._quote_split_entries(contents)

    def set_override(self, student: str, criterion: str, override: Override | None) -> None:
        """Adds or replaces one decision, or removes it if `override` is None."""
        everyone = _child(self._root, "students")
        entries = _child(everyone, _key(everyone, student, self._students))
        if override:
            entries[_key(entries, criterion)] = _entry(override)
            return
        entries.pop(_key(entries, criterion), None)
        if not entries:
            del everyone[_key(everyone, student, self._students)]

    def set_deduction(self, criterion: str, deduction: Deduction) -> None:
        """Adds or replaces one deduction."""
        named = _child(_child(self._root, "deductions"), criterion)
        named[_quoted(deduction.name)] = _entry(deduction)

    def text(self) -> str:
        """Returns the file's text. YAML comments that stood in a replaced or removed entry are moved to the end."""
        stream = io.StringIO()
        self._yaml.dump(self._root, stream)
        text = stream.getvalue()
        return text + "".join(f"{remark}\n" for remark in self._remarks_to_keep if remark not in text)

    def _quote_split_entries(self, contents: Overrides) -> None:
        """Rewrites each entry such as {score: 12,5}, which YAML would write back as two fields."""
        everyone = self._root.get(_key(self._root, "students"))
        for student, overrides in contents.students.items():
            entries = everyone[_key(everyone, student, self._students)]
            for criterion, override in overrides.items():
                if _is_split(entries[_key(entries, criterion)], Override.__struct_fields__):
                    self.set_override(student, criterion, override)
        by_criterion = self._root.get(_key(self._root, "deductions"))
        for criterion, deductions in contents.deductions.items():
            for name, deduction in deductions.items():
                if _is_split(by_criterion[_key(by_criterion, criterion)][name], DEDUCTION_FIELDS):
                    self.set_deduction(criterion, deduction)


def _is_split(entry: object, fields: Collection[str]) -> bool:
    return isinstance(entry, dict) and any(value is None or key.lower() not in fields for key, value in entry.items())


def _key(mapping: CommentedMap, name: str, known: Collection[str] = ()) -> str:
    """Returns the key that stands for `name` in the mapping, however it was typed, or else a new key."""
    if name in mapping:
        return name
    folded = name.casefold()
    typed = (key for key in mapping if key.strip().casefold() == folded and match_name(key, known or [name]) == name)
    return next(typed, name if name in ("students", "deductions") else _quoted(name))


def _child(parent: CommentedMap, name: str) -> CommentedMap:
    """Returns the mapping under `name`, made if need be, and safe to change."""
    key = name if isinstance(name, DoubleQuotedScalarString) else _key(parent, name)
    child = parent.get(key)
    if not (isinstance(child, CommentedMap) and child):
        parent[key] = child = CommentedMap()
    elif child.anchor.value:  # an alias may share it with another student
        parent[key] = child = CommentedMap(child)
    return child


def _entry(record: Override | Deduction) -> CommentedMap:
    """Returns the record as a mapping on one line, without the fields that have their default."""
    entry = CommentedMap()
    entry.fa.set_flow_style()
    for field, value in msgspec.to_builtins(record).items():
        if field == "deductions":
            entry[field] = [_quoted(deduction["name"]) for deduction in value]
        elif field != "name":
            entry[field] = _quoted(value) if isinstance(value, str) else f"{value:.10g}"
    if isinstance(record, Deduction):
        entry.setdefault("points", "0")
    elif record.score is None:
        entry.setdefault("deductions", [])
    return entry


def _quoted(text: str) -> str:
    """Returns text that is written in quotes, so that every YAML reader takes `007` or `no` as text."""
    quoted: str = DoubleQuotedScalarString(text)
    return quoted


def _remarks(value: object) -> Iterator[str]:
    """Yields each YAML comment in a loaded document."""
    if isinstance(value, CommentToken):
        yield from (line.strip() for line in value.value.split("\n") if line.strip())
    if isinstance(value, CommentedMap | CommentedSeq):
        yield from _remarks([value.ca.comment, value.ca.end, *value.ca.items.values()])
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _remarks(inner)
