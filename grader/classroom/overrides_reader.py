"""Reads `overrides.yaml` as people type it.

It is read as a tree of text with positions, not as YAML values. That way the id 007 is not the number 7, a repeated
key is noticed, and each error has its line.
"""

from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache
from pathlib import Path

import yaml

from grader.classroom.overrides import EMPTY_FILE, ENTRY_KINDS, FORMAT, Deduction, NamedAdjustment, Override, Overrides
from grader.classroom.typed import match_name, parse_number, unknown_name_message
from grader.errors import UsageError
from grader.text import decoded
from grader.totals import rounded

MAX_BYTES = 20_000_000
LOADER = yaml.CBaseLoader  # the writer uses it too, so that whatever can be read can be saved
_DEDUCTION_FIELDS = ("points", "out_of", "comment")
_TEXT_FIELDS = ("comment", "by", "at", "upload", "version", "fix", "note", "mend")


class _BadEntry(Exception):
    """A mistake in the file, with its line."""

    def __init__(self, node: yaml.Node, cause: str) -> None:
        super().__init__(f"line {node.start_mark.line + 1}: {cause}")


def read_text(path: Path) -> str:
    """Returns the file's text, or that of an empty file if there is none."""
    if not path.exists():
        return EMPTY_FILE
    if path.stat().st_size > MAX_BYTES:
        raise UsageError(f"{path} is over the limit of {MAX_BYTES // 1_000_000} MB")
    text = decoded(path.read_bytes())
    if text is None:
        raise UsageError(f"{path} is not a text file")
    return text


def parse_overrides(text: str, path: Path, students: Collection[str], max_scores: Mapping[str, float]) -> Overrides:
    """Returns the decisions in `text`. A mistake raises UsageError, which names `path` and the line."""
    try:
        return _parse(text, students, max_scores)
    except _BadEntry as mistake:
        raise UsageError(f"{path}, {mistake}") from None
    except yaml.MarkedYAMLError as error:
        lines = [mark.line + 1 for mark in (error.context_mark, error.problem_mark) if mark]
        raise UsageError(
            f"{path}, line {' to '.join(map(str, dict.fromkeys(lines)))}: this is not YAML ({error.problem}). "
            "Indent with spaces, and put a comment in straight double quotes."
        ) from None
    except yaml.YAMLError as error:
        raise UsageError(f"{path} is not YAML: {str(error).splitlines()[0]}") from None


@lru_cache(maxsize=1)  # the text that was read last is the one that is edited next
def composed(text: str) -> yaml.Node | None:
    """Returns the text's tree of nodes, which nobody may change."""
    root: yaml.Node | None = yaml.compose(text, LOADER)
    return root


def _parse(text: str, students: Collection[str], max_scores: Mapping[str, float]) -> Overrides:
    root = composed(text)
    for key, value in root.value if isinstance(root, yaml.MappingNode) else ():
        if str(key.value).lower() == "format" and _number(value, "format") != FORMAT:
            raise _BadEntry(value, f"format {value.value} is not {FORMAT}, the one that this version of mmgrade reads")
    top = dict(_entries(root, ("format", *ENTRY_KINDS), "key"))
    deductions = {
        id: {name: _deduction(name, entry, text) for name, entry in _entries(named, None, "deduction")}
        for id, named in _entries(top.get("deductions"), max_scores, "criterion")
    }
    decisions = {
        student: {
            id: _override(entry, f"{student}, {id}", max_scores[id], deductions.get(id, {}), text)
            for id, entry in _entries(criteria, max_scores, "criterion")
        }
        for student, criteria in _entries(top.get("students"), students, "student")
    }
    adjustments = {
        student: {name: _adjustment(name, entry, text) for name, entry in _entries(named, None, "name")}
        for student, named in _entries(top.get("adjustments"), students, "student")
    }
    return Overrides({student: entries for student, entries in decisions.items() if entries}, adjustments, deductions)


def _entries(node: yaml.Node | None, known: Collection[str] | None, kind: str) -> Iterator[tuple[str, yaml.Node]]:
    """Yields a mapping's keys, spelled as in `known`, with their values. With `known` None, any key will do."""
    if node is None or _is_blank(node):
        return
    if not isinstance(node, yaml.MappingNode):
        raise _BadEntry(node, f'expected lines of the form "{kind.upper()}: ...", with a space after the colon')
    first_lines: dict[str, int] = {}
    for key, value in node.value:
        name = _text(key, f"a {kind}") if known is None else _known_name(key, known, kind)
        if name in first_lines:
            raise _BadEntry(key, f'the {kind} "{name}" is already on line {first_lines[name]}. Make them one entry.')
        first_lines[name] = key.start_mark.line + 1
        yield name, value


def _known_name(node: yaml.Node, known: Collection[str], kind: str) -> str:
    name = match_name(_text(node, f"a {kind}"), known)
    if name is None:
        raise _BadEntry(node, unknown_name_message(kind, node.value, known))
    return name


def _deduction(name: str, node: yaml.Node, text: str) -> Deduction:
    fields = dict(_entries(_rejoin_commas(node, text), _DEDUCTION_FIELDS, "field"))
    if "points" not in fields:
        raise _BadEntry(node, f"the deduction {name} has no points")
    comment = _text(fields["comment"], "comment") if "comment" in fields else ""
    return Deduction(name, rounded(_amount(fields, "points", name)), _amount(fields, "out_of", name), comment)


def _adjustment(name: str, node: yaml.Node, text: str) -> NamedAdjustment:
    fields = _fields(node, "points", NamedAdjustment.__struct_fields__, text)
    if "points" not in fields or not name.strip():
        raise _BadEntry(node, 'an adjustment needs a name and points, as in: Bonus: {points: +5, comment: "Why."}')
    points = fields.pop("points")
    # With no sign, "Copying: 20" would be a reward.
    if (number := _number(points, f"the points of {name}")) and points.value.strip()[0] not in "+-":
        raise _BadEntry(points, f"write the points of {name} as +{number:g} for a bonus, or -{number:g} for a penalty")
    return NamedAdjustment(rounded(number), **{field: _text(value, field) for field, value in fields.items()})


def _fields(node: yaml.Node, main: str, known: Collection[str], text: str) -> dict[str, yaml.Node]:
    """Returns an entry's fields. A bare value is short for its `main` field."""
    if isinstance(node, yaml.ScalarNode):
        return {main: node}
    return dict(_entries(_rejoin_commas(node, text), known, "field"))


def _override(node: yaml.Node, where: str, max_score: float, known: Mapping[str, Deduction], text: str) -> Override:
    fields = _fields(node, "score", Override.__struct_fields__, text)
    if ("score" in fields) == ("deductions" in fields):
        cause = "has both a score and deductions; keep one" if "score" in fields else "has no score"
        raise _BadEntry(node, f"{where} {cause}")
    out_of = _amount(fields, "out_of", where)
    return Override(
        score=_score(fields["score"], where, out_of, max_score) if "score" in fields else None,
        out_of=out_of,
        deductions=_named_deductions(fields["deductions"], known) if "deductions" in fields else (),
        penalty=rounded(_amount(fields, "penalty", where)) or 0,  # the default itself, which is left out when written
        **{name: _text(fields[name], name) for name in _TEXT_FIELDS if name in fields},
    )


def _score(node: yaml.Node, where: str, out_of: float, max_score: float) -> float:
    score = _number(node, f"the score of {where}")
    if not 0 <= score <= (out_of or max_score):
        limit = f"its out_of, {out_of:g}" if out_of else f"{max_score:g}"
        raise _BadEntry(node, f"the score of {where} is {score:g}, and must be from 0 to {limit}")
    return rounded(score)


def _named_deductions(node: yaml.Node, known: Mapping[str, Deduction]) -> tuple[Deduction, ...]:
    listed = node.value if isinstance(node, yaml.SequenceNode) else [node]
    return tuple(known[name] for name in dict.fromkeys(_known_name(item, known, "deduction") for item in listed))


def _rejoin_commas(node: yaml.Node, text: str) -> yaml.Node:
    """Returns the entry with each unquoted value whole again, where a comma has split it.

    Between braces, YAML takes the words after a comma for a new key. People mean them as more of the comment.
    """
    if not (isinstance(node, yaml.MappingNode) and node.flow_style):
        return node
    pairs: list[tuple[yaml.Node, yaml.Node]] = []
    for key, value in node.value:
        last_key, last = pairs[-1] if pairs else (None, None)
        has_no_colon = value.value == "" and _is_blank(value) and not text.startswith(":", key.end_mark.index)
        if has_no_colon and last_key and isinstance(last, yaml.ScalarNode) and not last.style and last.start_mark:
            whole = " ".join(text[last.start_mark.index : key.end_mark.index].split())
            pairs[-1] = (last_key, yaml.ScalarNode(last.tag, whole, last.start_mark, key.end_mark))
        else:
            pairs.append((key, value))
    return yaml.MappingNode(node.tag, pairs, node.start_mark, node.end_mark)


def _is_blank(node: yaml.Node) -> bool:
    return isinstance(node, yaml.ScalarNode) and not node.style and node.value in ("", "~", "null")


def _text(node: yaml.Node, what: str) -> str:
    if not isinstance(node, yaml.ScalarNode):
        raise _BadEntry(node, f"{what} must be text; put it in quotes")
    return str(node.value)


def _amount(fields: Mapping[str, yaml.Node], name: str, where: str) -> float:
    """Returns a field that cannot be negative, or 0 if it is not given."""
    amount = _number(fields[name], f"the {name} of {where}") if name in fields else 0
    if amount < 0:
        raise _BadEntry(fields[name], f"write the {name} of {where} with no minus sign")
    return amount


def _number(node: yaml.Node, what: str) -> float:
    typed = node.value.strip() if isinstance(node, yaml.ScalarNode) else "..."
    number = parse_number(typed)
    if number is None or abs(number) > 1e9:
        raise _BadEntry(node, f'{what} must be a number such as 12.5, not "{typed}"')
    return number
