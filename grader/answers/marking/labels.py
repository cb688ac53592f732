"""The numbering of a document: "Q1", "2)", "Part b", "(ii)", "the second question", or plain bullets."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

MAX_LABEL = 15  # "Answer 16" is an answer
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
_CARDINALS = ("one", "two", "three", "four", "five", "six", "seven", "eight")
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii")
_NAME = r"(?:question|ques|answer|ans|problem|prob|part|task|exercise|solution|item|number|no|q)"
_NUMERAL = rf"(?P<numeral>\d{{1,2}}|{'|'.join(_CARDINALS)}|[ivx]{{1,4}}|[a-h])"
_START = r"^[ \t]{0,12}(?:(?://|[-*>|%])[ \t]{0,4})?"
_INLINE = r"(?<=[\s;,])(?:(?:for )?(?:question |part |number |q)|\(|(?=\w\))|(?=\d\. )|(?<=; )(?=\w: ))"
_ANSWER_TO = r"answers? (?:to|for) "
_NAMED = rf"(?:(?:for|to|on|in|regarding) )?(?:{_ANSWER_TO}(?=\w[):])|(?:{_ANSWER_TO})?{_NAME})\.?[ -]?[#(]?"
_PART = r"(?:question|part|problem)\s\(?"
_RESUMING = r"(?:\b(?:and|then|now|next|finally|lastly|also),?\s|(?<=[.!?;,]\s)(?:as\s)?|^|\b(?=(?-i:For)))"
_CLOSE = r"(?![\w']|[.,/]\d|:\d\b(?![ ]?[a-z]))\)?[ \t]?(?:[-:),|]|\.(?!\d)){0,2}"
# In order of trust. The worded stand in running text, and yield to any other. The inline must be next in turn.
_STYLES = tuple(
    (trust, re.compile(pattern, re.IGNORECASE | re.MULTILINE))
    for trust, pattern in (
        ("named", rf"{_START}(?:{_NAMED}|a(?=\d)|#){_NUMERAL}{_CLOSE}"),
        (
            "named",
            rf"(?:\b(?:for|as for|on|to) )?(?:\bthe )?\b(?P<numeral>{'|'.join(_ORDINALS)}) (?:question|answer)\b[:,]?",
        ),
        ("named", rf"{_START}(?:{_NAMED}\d\.|\d\.(?=\d\)|\d[.:] ))(?P<numeral>\d)\b[.):]?"),  # "1.2)"
        (
            "plain",
            rf"{_START}[(\[]?{_NUMERAL}(?:\.?[)\]][.:]?|[.:](?!\S)|\.(?=[a-z]{{2}})| ?[-|](?= )|\.-|$(?<=\b[a-h]))",
        ),
        ("worded", rf"{_RESUMING}(?:for|in|on|to)\s{_PART}{_NUMERAL}{_CLOSE}"),
        ("worded", rf"(?<=\s){_PART}{_NUMERAL}\)?:(?=\s)"),
        ("inline", r"^- (?P<numeral>(?-i:[a-h]))(?= (?-i:[A-Z]))"),
        ("inline", r"^(?P<numeral>\d)(?:\.(?=\d)|(?: \)| ?[-=]?>|[,/]| =) | (?=\d))"),  # "1.16 times", "1 -> 16"
        ("inline", rf"{_INLINE}{_NUMERAL}(?:\)|[.:,]?(?= ))"),
        ("inline", rf"(?:\bthe )?\b(?P<numeral>{'|'.join(_ORDINALS)})(?: one)? is(?= \d)"),
        ("inline", rf"(?:(?<=\. )|^)(?:for the |(?=\w+[:,]))(?P<numeral>{'|'.join(_ORDINALS)})\b(?: one)?[:,]?"),
    )
)
_BULLET = re.compile(r"^[-*] ", re.MULTILINE)


class Mark(Struct, frozen=True):
    """Where a question's passage begins. `id` is empty for a number beyond the rubric's questions."""

    id: str
    start: int
    end: int
    is_copy: bool = False  # of the question, and not only its label


class _Label(Struct, frozen=True):
    start: int
    end: int
    trust: str
    family: str  # digit, letter or roman
    index: int


def labels_in(text: str, ids: Sequence[str]) -> list[Mark]:
    candidates = sorted(_candidates(text), key=lambda label: (label.start, -label.end))
    families = [
        _in_turn([c for c in candidates if c.family == family], text) for family in ("digit", "letter", "roman")
    ]

    def merit(labels: list[_Label]) -> tuple[int, bool, int]:
        reach = len({label.index for label in labels if label.index < len(ids)})
        return reach, any(label.trust == "named" for label in labels), -labels[0].start if labels else 0

    labels = max(families, key=merit)
    if len(labels) == len(ids) > 1 and all(label.index == 0 and label.trust == "plain" for label in labels):
        return [Mark(id, label.start, label.end) for id, label in zip(ids, labels, strict=True)]  # Markdown's 1. 1. 1.
    bullets = list(_BULLET.finditer(text))
    if not merit(labels)[0]:
        return [Mark(id, *b.span()) for id, b in zip(ids, bullets, strict=True)] if len(bullets) == len(ids) else []
    return [Mark(ids[label.index] if label.index < len(ids) else "", label.start, label.end) for label in labels]


def is_mentioned(text: str, index: int) -> bool:
    """Whether words such as "part d" name that question anywhere."""
    numerals = f"{index + 1}|{chr(ord('a') + index)}"
    return bool(re.search(rf"\b(?:question|part|problem|answer to|q)\s?[#(]?(?:{numerals})\b", text, re.IGNORECASE))


def has_label(text: str, index: int) -> bool:
    """Whether anything looks like that question's label, in turn or not."""
    return any(label.index == index for label in _candidates(text))


def _candidates(text: str) -> Iterator[_Label]:
    for trust, pattern in _STYLES:
        for match in pattern.finditer(text):
            numeral = match["numeral"].lower()
            if numeral.isdigit():
                family, index = "digit", int(numeral) - 1
            elif numeral in _ORDINALS or (numeral in _CARDINALS and (trust == "named" or match[0].endswith(")"))):
                family, index = "digit", (_ORDINALS + _CARDINALS).index(numeral) % len(_ORDINALS)
            elif numeral in _ROMAN:
                family, index = "roman", _ROMAN.index(numeral)
            else:
                family, index = "letter", ord(numeral[0]) - ord("a") if len(numeral) == 1 else -1
            if 0 <= index < MAX_LABEL and not _is_an_answer(match, text):
                yield _Label(*match.span(), trust, family, index)


def _is_an_answer(match: re.Match[str], text: str) -> bool:
    """ "A: 16 times", "Answer 1 time" and "1 : 1" begin like labels, and the 2 of "(32 / 2)" ends like one."""
    written, following = match[0].strip(), text[match.end() : match.end() + 12]
    before = text[max(match.start() - 80, 0) : match.start()].rpartition("\n")[2]
    is_in_brackets = before.count("(") > before.count(")") or before.rstrip().endswith(tuple("=+*/:x^"))
    hangs = text[max(match.start() - 8, 0) : match.start()].endswith((" is\n", " are\n", "=\n", " of\n"))
    is_ratio = written.endswith(":") and written[:-1].isdigit() and re.match(r" ?\d+\.?(\n|$)", following)
    is_counted = written[-1].isdigit() and "ans" in written.lower() and re.match(r" ?(time|load|to )", following)
    return bool(
        (hangs and not following.strip())
        or is_in_brackets
        or is_counted
        or (is_ratio and "\n" in text[: match.start()].strip("\n")[-3:])
    )


def _depth(label: _Label, text: str) -> int:
    """How far its line is indented."""
    line = text[text.rfind("\n", 0, label.start) + 1 : label.end]
    return len(line) - len(line.lstrip(" "))


def _in_turn(candidates: Sequence[_Label], text: str) -> list[_Label]:
    """Those that make one numbering. The others are steps of the working, or values."""
    taken = {label.index for label in candidates if label.trust in ("named", "plain")}
    candidates = [label for label in candidates if label.trust != "worded" or label.index not in taken]
    if len({label.index for label in candidates if label.trust == "named"}) > 1:
        candidates = [label for label in candidates if label.trust in ("named", "worded")]
    labels: list[_Label] = []
    for label in candidates:
        last = labels[-1] if labels else None
        turn = last.index + 1 if last else 0
        if last and (
            label.start < last.end or (label.index <= last.index and not text[last.end : label.start].strip())
        ):
            continue
        if last and label.trust != "named" and _depth(label, text) > _depth(labels[0], text) + 1:
            continue
        is_alone = not text[label.end : label.end + 80].partition("\n")[0].strip()
        is_near = label.index <= turn + (0 if is_alone else 3)
        is_new = label.trust == "worded" and all(other.index != label.index for other in labels)
        if label.trust == "named" or is_new or label.index == turn or (label.trust == "plain" and is_near):
            labels.append(label)
    return labels if any(label.trust != "inline" for label in labels) or len(labels) > 1 else []
