"""Reads `overrides.yaml` as people type it.

It is read as a tree of text with positions, not as YAML values: so the id 007 is not 7, a repeated key is noticed,
and each error has its line.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from difflib import get_close_matches
from pathlib import Path

import yaml
from msgspec import Struct

from grader.errors import UsageError
from grader.text import decoded
from grader.totals import rounded

FORMAT = 1
MAX_BYTES = 20_000_000
EMPTY = f"""\
# Your decisions. Grading never rewrites this file, and `mmgrade review` adds to it.
# After editing it, run `mmgrade grade` or `mmgrade review` again.
format: {FORMAT}
students:
  # ID:
  #   q2: {{score: 15, comment: "Right method, slip in the last step."}}
"""
_NUMBER = re.compile(r"[-+]?(\d+(\.\d*|,\d\d?)?|\.\d+)")


class Override(Struct, frozen=True, omit_defaults=True):
    score: float
    comment: str = ""
    by: str = ""
    at: str = ""
    upload: str = ""  # the digest of the upload that was decided on
    penalty: float = 0  # taken off the total, for a fix
    fix: str = ""  # a diff


Overrides = dict[str, dict[str, Override]]  # by student, then by criterion


class Mistake(Exception):
    def __init__(self, node: yaml.Node, cause: str) -> None:
        super().__init__(f"line {node.start_mark.line + 1}: {cause}")


def read_overrides(path: Path, students: Collection[str], max_scores: Mapping[str, float]) -> Overrides:
    try:
        return parse(text_of(path), students, max_scores)
    except Mistake as mistake:
        raise UsageError(f"{path}, {mistake}") from None
    except yaml.MarkedYAMLError as error:
        marks = [mark.line + 1 for mark in (error.context_mark, error.problem_mark) if mark]
        raise UsageError(
            f"{path}, line {' to '.join(map(str, dict.fromkeys(marks)))}: this is not YAML ({error.problem}). "
            "Indent with spaces, and put a comment in straight double quotes."
        ) from None
    except yaml.YAMLError as error:
        raise UsageError(f"{path} is not YAML: {str(error).splitlines()[0]}") from None


def text_of(path: Path) -> str:
    if not path.exists():
        return EMPTY
    if path.stat().st_size > MAX_BYTES:
        raise UsageError(f"{path} is over the limit of {MAX_BYTES // 1_000_000} MB")
    text = decoded(path.read_bytes())
    if text is None:
        raise UsageError(f"{path} is not a text file")
    return text


def tree_of(text: str) -> yaml.Node | None:
    root: yaml.Node | None = yaml.compose(text, yaml.CBaseLoader)
    return root


def parse(text: str, students: Collection[str], max_scores: Mapping[str, float]) -> Overrides:
    root = tree_of(text)
    for key, value in root.value if isinstance(root, yaml.MappingNode) else ():
        if str(key.value).lower() == "format" and _number(value, "format") != FORMAT:
            raise Mistake(value, f"format {value.value} is not {FORMAT}, the one that this version of mmgrade reads")
    top = dict(_entries(root, ("format", "students"), "key"))
    return {
        student: {
            criterion: _override(entry, f"{student}, {criterion}", max_scores[criterion], text)
            for criterion, entry in _entries(criteria, max_scores, "criterion")
        }
        for student, criteria in _entries(top.get("students"), students, "student")
    }


def points_from(text: str) -> float | None:
    """A number as a person types it, with a decimal point or a decimal comma."""
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def meant(typed: str, known: Collection[str]) -> str | None:
    """The known name that was typed, whatever its letter case."""
    if typed in known:
        return typed
    alike = [name for name in known if name.casefold() == typed.strip().casefold()]
    return alike[0] if len(alike) == 1 else None


def unknown(kind: str, typed: str, known: Collection[str]) -> str:
    near = get_close_matches(typed, list(known), 1)
    advice = f" Did you mean {near[0]}?" if near else f" Choose from: {', '.join(known)}." * (0 < len(known) <= 12)
    return f'there is no {kind} "{typed}".{advice}'


def is_blank(node: yaml.Node) -> bool:
    return isinstance(node, yaml.ScalarNode) and not node.style and node.value in ("", "~", "null")


def _entries(node: yaml.Node | None, known: Collection[str], kind: str) -> Iterator[tuple[str, yaml.Node]]:
    if node is None or is_blank(node):
        return
    if not isinstance(node, yaml.MappingNode):
        raise Mistake(node, f'expected lines of the form "{kind.upper()}: ...", with a space after the colon')
    first_lines: dict[str, int] = {}
    for key, value in node.value:
        name = meant(_text(key, f"a {kind}"), known)
        if name is None:
            raise Mistake(key, unknown(kind, key.value, known))
        if name in first_lines:
            raise Mistake(key, f'the {kind} "{name}" is already on line {first_lines[name]}. Make them one entry.')
        first_lines[name] = key.start_mark.line + 1
        yield name, value


def _override(node: yaml.Node, where: str, max_score: float, text: str) -> Override:
    if isinstance(node, yaml.ScalarNode):
        fields: dict[str, yaml.Node] = {"score": node}
    else:
        fields = dict(_entries(_commas_rejoined(node, text), Override.__struct_fields__, "field"))
    if "score" not in fields:
        raise Mistake(node, f"{where} has no score")
    score = _number(fields["score"], f"the score of {where}")
    if not 0 <= score <= max_score:
        raise Mistake(fields["score"], f"the score of {where} is {score:g}, and must be from 0 to {max_score:g}")
    penalty = _number(fields["penalty"], f"the penalty of {where}") if "penalty" in fields else 0
    if penalty < 0:
        raise Mistake(fields["penalty"], f"the penalty of {where} is taken off, so write it with no minus sign")
    words = {name: _text(value, name) for name, value in fields.items() if name not in ("score", "penalty")}
    return Override(score=rounded(score), penalty=rounded(penalty), **words)


def _commas_rejoined(node: yaml.Node, text: str) -> yaml.Node:
    """Between braces, YAML takes the words after a comma for a new key. People mean them as more of the comment."""
    if not (isinstance(node, yaml.MappingNode) and node.flow_style):
        return node
    pairs: list[tuple[yaml.Node, yaml.Node]] = []
    for key, value in node.value:
        last_key, last = pairs[-1] if pairs else (None, None)
        goes_on = value.value == "" and is_blank(value) and text[key.end_mark.index :][:1] != ":"
        if goes_on and last_key and isinstance(last, yaml.ScalarNode) and not last.style and last.start_mark:
            whole = " ".join(text[last.start_mark.index : key.end_mark.index].split())
            pairs[-1] = (last_key, yaml.ScalarNode(last.tag, whole, last.start_mark, key.end_mark))
        else:
            pairs.append((key, value))
    return yaml.MappingNode(node.tag, pairs, node.start_mark, node.end_mark)


def _text(node: yaml.Node, what: str) -> str:
    if not isinstance(node, yaml.ScalarNode):
        raise Mistake(node, f"{what} must be text; put it in quotes")
    return str(node.value)


def _number(node: yaml.Node, what: str) -> float:
    typed = node.value.strip() if isinstance(node, yaml.ScalarNode) else "..."
    number = points_from(typed)
    if number is None or abs(number) > 1e9:
        raise Mistake(node, f'{what} must be a number such as 12.5, not "{typed}"')
    return number
