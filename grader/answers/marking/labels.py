"""Finds where each answer begins: at a label such as "Q1", "2)" or "Part b", or at a copy of the question."""

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from grader.answers.marking.tokens import Token, english, scan

MAX_LABEL = 15  # "Answer 16" is an answer
MIN_COPY = 5  # words, unless the whole question is shorter
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
_CARDINALS = ("one", "two", "three", "four", "five", "six")
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii")
_LINE = r"^[ \t]{0,12}(?:(?://|[-*>|%])[ \t]{0,4})?"
_NUMERAL = rf"(?P<numeral>\d{{1,2}}|{'|'.join(_CARDINALS)}|[ivx]{{1,4}}|[a-h])"
_NAME = (
    r"(?:(?:answers? (?:to|for) )?(?:question|ques|problem|part|task|exercise|q|pregunta|aufgabe|frage)"
    r"|answer(?: to)?|ans|a(?=\d)|\#|问题)"
)
_CLOSE = r"(?![\w']|[.,/]\d|:\d+$|\ (?:times?|to)\b)[)\]]?[ ]?(?:->|[-:),|=]|\.(?!\d)){0,2}"
_PUNCTUATION = r"(?:\.?[)\]][.:]?|[.:](?!\S)|\.(?=[a-z]{2})| ?[-|](?= )|$(?<=\b[a-h]))"
_IN_A_LINE = r"(?:for |in )?(?:question |part |number |q)\(?"
_ORDINAL = rf"(?P<numeral>{'|'.join(_ORDINALS)})"
# By trust. A label is used only for a question that no label of higher trust stands for.
_NAMED, _PLAIN, _LOOSE = 2, 1, 0
_STYLES = tuple(
    (trust, re.compile(pattern, re.IGNORECASE | re.MULTILINE))
    for trust, pattern in (
        (_NAMED, rf"{_LINE}[(\[]?{_NAME}\.?[ -]?[#(]?{_NUMERAL}{_CLOSE}"),
        (_PLAIN, rf"{_LINE}[(\[]?(?:\d\.(?=\d\)))?{_NUMERAL}{_PUNCTUATION}"),
        (_NAMED, rf"{_LINE}(?P<numeral>\d)(?:st|nd|rd|th)(?: question| one)?[:.)]"),
        (_LOOSE, r"^(?P<numeral>\d)(?:[.:](?=\d)| ?(?:->|[)>=,/](?= ))|(?= \w)|$)"),
        (_LOOSE, rf"(?<=\s)(?:{_IN_A_LINE}|\(|(?=\w\))|(?=\d\. )){_NUMERAL}(?:\)[.:,]?|[.:,]?(?= )| =)"),
        (_LOOSE, rf"^(?:for|in) (?:question|part) \(?{_NUMERAL}\b\)?[:,]?"),
        (_LOOSE, rf"(?:\b(?:for|in) )?(?:\bthe )?\b{_ORDINAL}(?: (?:question|one)\b[:,]?|:|(?= is| I))"),
    )
)
_POINTING = "above|previous|earlier|answers|both of|(?:other|last) (?:one|answer|question|part)|former|everything"
_BULLET_WITH_ID = re.compile(r"^- \w+ \Z", re.MULTILINE)  # as the hand-out's task lists the questions
_BULLET = re.compile(r"^[-*] |^(?:answer|ans):", re.MULTILINE | re.IGNORECASE)


class Label(Struct, frozen=True, order=True):
    """The label or copied question with which an answer begins."""

    start: int
    end: int
    index: int  # of the question, which may be past the rubric's last
    trust: int = _NAMED
    is_copy: bool = False

    @property
    def is_named(self) -> bool:
        """Whether it can only mean a question, and not a step of some list."""
        return self.trust == _NAMED


def labels_in(text: str, questions: Mapping[str, str]) -> list[Label]:
    """Returns the labels in order. `questions` has the text of each question, by its id."""
    count = len(questions)
    by_style: dict[str, list[Label]] = {}
    for style, label in sorted(_candidates(text, list(questions)), key=lambda found: (found[1].start, -found[1].trust)):
        by_style.setdefault(style, []).append(label)

    def merit(labels: list[Label]) -> tuple[int, bool]:
        return len({label.index for label in labels if label.index < count}), any(label.is_named for label in labels)

    labels = max((_numbering(candidates, count) for candidates in by_style.values()), key=merit, default=[])
    bullets = [Label(*bullet.span(), 0, _PLAIN) for bullet in _BULLET.finditer(text)]
    copies = list(_copies(text, list(questions.values()), labels))
    if len(alike := labels or bullets * (not copies)) == count > 1 and not any(label.index for label in alike):
        labels = [Label(label.start, label.end, index, _PLAIN) for index, label in enumerate(alike)]  # 1. 1. 1.
    return _merged(labels, copies, text)


def refers_to(text: str, index: int) -> bool:
    """Returns whether the text points to that question, or to the answers as a whole."""
    numeral = f"(?:{index + 1}|{chr(ord('a') + index)}\\b(?! [a-z]))"
    ordinal = f"|the {_ORDINALS[index]}" if index < len(_ORDINALS) else ""
    named = rf"(?:\b(?:question|part|problem|answer(?: to| for)?|number|q)\s?[#(]?|#){numeral}(?!\d)"
    return bool(re.search(rf"{named}{ordinal}|\b(?:{_POINTING})\b", text, re.IGNORECASE))


def _candidates(text: str, ids: Sequence[str]) -> Iterator[tuple[str, Label]]:
    """Yields all that looks like a label, each with its style of numbering."""
    numerals = [id.lower().removeprefix("q") for id in ids]
    for trust, pattern in _STYLES:
        for match in pattern.finditer(text):
            numeral = match["numeral"].lower()
            if numeral.isdigit():
                style, index = "digit", int(numeral) - 1
            elif numeral in _ORDINALS or (numeral in _CARDINALS and trust == _NAMED):
                style, index = "digit", (_ORDINALS + _CARDINALS).index(numeral) % len(_ORDINALS)
            elif numeral in _ROMAN:
                style, index = "roman", _ROMAN.index(numeral)
            else:
                style, index = "letter", ord(numeral[0]) - ord("a") if len(numeral) == 1 else -1
            index = numerals.index(numeral) if numeral in numerals else index
            line = text[max(match.start() - 80, 0) : match.start()].rpartition("\n")[2]
            is_in_a_sum = line.count("(") > line.count(")") or line.rstrip().endswith(tuple("=+*/:^"))
            if 0 <= index < MAX_LABEL and not is_in_a_sum:
                yield style, Label(*match.span(), index, trust)


def _numbering(candidates: Sequence[Label], count: int) -> list[Label]:
    """Returns the candidates that make one numbering. The others are values, or steps of the working."""
    named = {label.index for label in candidates if label.is_named}
    least = _NAMED if len(named) >= min(count, 2) else _PLAIN
    trusted = {label.index for label in candidates if label.trust >= least}
    labels: list[Label] = []
    for label in candidates:
        turn = labels[-1].index + 1 if labels else 0
        is_needed = label.index == turn < count and label.index not in trusted
        is_near = label.trust >= least and (label.is_named or label.index <= max(turn, count))
        # "1. 1." is a label and its answer.
        if (
            (is_needed or is_near)
            and not (labels and label.start <= labels[-1].end + 1 and label.index < turn)
            and not (labels and label.start < labels[-1].end)
        ):
            labels.append(label)
    return labels if trusted or len(labels) > 1 else []


def _copies(text: str, questions: Sequence[str], labels: Sequence[Label]) -> Iterator[Label]:
    """Yields the places that repeat a question, whole or in part, however they are wrapped."""
    asked = [[token.text for token in scan(question) if token.kind != "sign"] for question in questions]
    words = [token for token in scan(text) if token.kind != "sign"]
    ends, at, turn = {label.end for label in labels}, 0, 0
    while at < len(words):
        gap = range(words[at - 1].end if at else 0, words[at].start + 1)
        bullet = _BULLET_WITH_ID.search(text, max(gap.stop - 40, 0), gap.stop - 1)
        if not at or bullet or ends.intersection(gap) or re.search(r"[\n.?:]", text[gap.start : gap.stop - 1]):
            lengths = [_copied_length(words[at : at + 2 * len(question)], question, text) for question in asked]
            if longest := max(lengths):
                turn = turn if lengths[turn % len(asked)] == longest else lengths.index(longest)
                end = words[at + longest - 1].end
                end += len(re.match(r"[ ]?[.?:)\]\"]*", text[end:])[0])  # type: ignore[index]
                yield Label(bullet.start() if bullet else words[at].start, end, turn % len(asked), is_copy=True)
                at, turn = at + longest - 1, turn + 1
        at += 1


def _copied_length(words: Sequence[Token], question: Sequence[str], text: str) -> int:
    """Returns how many of the first words repeat the question: word for word, or as a shorter question."""
    longest = 0
    for offset in (offset for offset, word in enumerate(question) if word == words[0].text):
        same = itertools.takewhile(lambda pair: pair[0].text == pair[1], zip(words, question[offset:], strict=False))
        for length, (word, _) in enumerate(same, 1):
            is_at_an_end = re.match(r"[)\]\"]? ?(?:[.?:\n]|$)", text[word.end : word.end + 3])
            longest = max(longest, length) if is_at_an_end and length >= min(MIN_COPY, len(question)) else longest
    rest, grammar, telling = iter(question), english("function", "distributing"), 0
    for length, word in enumerate(words, 1):
        if word.text not in grammar and word.text not in rest:
            break
        telling += word.text not in grammar
        if text[word.end : word.end + 2].lstrip(" ").startswith("?"):
            return max(longest, length if telling and length > 3 else 0)
    return longest


def _merged(labels: Sequence[Label], copies: Sequence[Label], text: str) -> list[Label]:
    """A copied question outranks the label just before it, since courses number them differently."""
    merged: list[Label] = []
    for label in sorted([*labels, *copies]):
        last = merged[-1] if merged else None
        if (
            last
            and label.is_copy
            and not text[last.end : label.start].strip()
            and (not last.is_copy or last.index == label.index)
        ):
            merged[-1] = Label(last.start, label.end, label.index, is_copy=True)
        elif not last or label.start >= last.end:
            merged.append(label)
    # A bare number is a step of the task sheet or of the working, unless it comes after every copy.
    copied, last_copy = {copy.index for copy in copies}, copies[-1].start if copies else 0
    is_step = [
        not label.is_named and label.start < last_copy and (label.index in copied or len(copied) > 1)
        for label in merged
    ]
    return [
        label
        for label, step in zip(merged, is_step, strict=True)
        if not step and not (label.trust == _LOOSE and label.index in copied)
    ]
