"""Finds where each answer begins: at a label such as "Q1", "2)" or "Part b", or at a copy of the question."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import islice

from msgspec import Struct

from grader.answers.marking.tokens import ENGLISH

MAX_LABELS = 200  # of one kind in a text
_LINE = r"^[ \t]{0,12}(?:(?://|[*>|%]|- )[ \t]{0,4})?[(\[]?"
_NAME = (
    r"(?:answers? (?:to|for) )?(?:question|ques|number|problem|part|task|exercise|q)|answer(?: to| for)?|ans|a(?=\d)"
)
_NAMED = (
    rf"(?:{_NAME}|\#)\.?[ -]?[#(]?(\d\d?|[a-z]{{1,5}})"
    r"(?![\w']|[.,/]\d|:\d+$|\ (?:times?|to)\b)[)\]]?[ ]?(?:->|[-:),|=](?!\d)|[:)]|\.(?!\d)){0,2}"
)
_NUMBERED = (
    r"(?:\d\.(?=\d\)))?(\d\d?|[ivx]{1,4}|[a-h])(?:\.?[)\]][.:]?|[.:](?!\S)|\.(?=[a-z]{2})| ?[-|](?= )|$(?<=[a-h]))"
)
# These may be labels, and are tried only for a question that has no other.
_LOOSE = (
    rf"(?<!\w)(?:for |in )?{_NAMED}",
    r"\b(?:for |in )?(?:the )?(first|second|third|fourth)(?: (?:question|answer|one)\b[:,]?|:|(?= is| I))",
    r"^[^\W\d]+ ?(\d)[:.)](?!\d)",
    r"^(\d)(?:[.:](?=\d)| ?(?:->|[>=,/](?= ))|(?= \w)|$)",
    r"(?<=\s)\(?(\d|[a-h])(?:[):]|(?<=\d)\.)(?= )",
)
_LIKE_A_NAME_IN_CODE = re.compile(rf"(?!(?:{_NAME})\d)([a-z]{{2,}})\d[:.)]")
_BEFORE_COPY = re.compile(rf"(?im)(?:{_LINE}(?:{_NAMED}|{_NUMBERED}|(?<=- )\w(?= ))?|(?<=[.?:)] ))\s{{0,20}}(?=[a-z])")


class Label(Struct, frozen=True, order=True):
    """The label or copied question with which an answer begins."""

    start: int
    end: int
    index: int  # of the question, which may be past the rubric's last
    kind: str  # "copy", "listed", "asked" as Q1 is, "named" as Part 1 is, "numbered" as 1. is, or "loose"

    def overlaps(self, other: "Label") -> bool:
        """Returns whether the two share any text."""
        return self.start < other.end and other.start < self.end


def labels_in(text: str, questions: Mapping[str, str]) -> list[Label]:
    """Returns the labels in order. `questions` has the text of each question, by its id."""
    ids, copies = list(questions), _copies(text, list(questions.values()))
    if is_listed := len(copies) > 1 and not text[copies[0].end : copies[1].start].strip():  # as the task lists them
        copies = [Label(copy.start, copy.end, copy.index, "listed") for copy in copies]
    labels = _added(copies, _found(_LINE + _NAMED, text, ids, "named"))
    # A numbered list inside a labelled answer is its working.
    first, labelled = labels[0].start if labels and not is_listed else len(text), {label.index for label in labels}
    numberings: dict[bool, list[Label]] = {}
    for label in _found(_LINE + _NUMBERED, text, ids, "numbered"):
        own = numberings.setdefault(bool(re.search(r"\d", text[label.start : label.end])), [])
        if label.index <= max(len(ids), len(own)) and (label.start < first or label.index not in labelled):
            own.append(label)
    labels = _added(labels, max(numberings.values(), key=lambda own: len({x.index for x in own}), default=[]))
    for label in loose_labels(text, ids):
        is_in_turn = all(x.index != label.index and (x.index < label.index) == (x < label) for x in labels)
        labels = _added(labels, [label]) if is_in_turn else labels
    return labels


def loose_labels(text: str, ids: Sequence[str]) -> list[Label]:
    """Returns all that may be a label, even within a line, as in "for the first one"."""
    found = [
        x for pattern in _LOOSE for x in islice(_found(pattern, text, ids, "loose"), MAX_LABELS) if x.index < len(ids)
    ]
    # "frage1:" has its fellow. The "collect2:" of a pasted build log has none.
    words = {x: word[1] for x in found if (word := _LIKE_A_NAME_IN_CODE.fullmatch(text, x.start, x.end))}
    return [x for x in found if x not in words or any(y.index != x.index and words[y] == words[x] for y in words)]


def _found(pattern: str, text: str, ids: Sequence[str], kind: str) -> Iterator[Label]:
    numerals = {str(numeral): index for style in ENGLISH["numerals"] for index, numeral in enumerate(style)}
    numerals |= {id.lower().removeprefix("q"): index for index, id in enumerate(ids)}
    for match in re.finditer(pattern, text, re.IGNORECASE | re.MULTILINE):
        if (numeral := match[1].lower()) in numerals:
            is_asked = kind == "named" and re.search("(?i)q|ans", match[0])
            yield Label(*match.span(), numerals[numeral], "asked" if is_asked else kind)


def _added(labels: Sequence[Label], more: Iterable[Label]) -> list[Label]:
    return sorted([*labels, *(new for new in islice(more, MAX_LABELS) if not any(map(new.overlaps, labels)))])


def _copies(text: str, questions: Sequence[str]) -> list[Label]:
    """Returns the places that repeat a question, whole or shortened, with any label before it."""
    copies: list[Label] = []
    for start in _BEFORE_COPY.finditer(text):
        ends = [_end_of_copy(text, start.end(), question) for question in questions]
        if max(ends) > start.end() and (not copies or start.start() >= copies[-1].end):
            turn = max(range(len(ends)), key=lambda index: (ends[index], index == len(copies)))
            copies.append(Label(start.start(), ends[turn], turn, "copy"))
    return copies


def _end_of_copy(text: str, start: int, question: str) -> int:
    """Returns where a copy of the question's first sentence ends, with that of any of its other sentences."""
    at = start
    for opening, pattern in _sentence_patterns(question):
        match = pattern.match(text, at)
        words = re.findall(r"\w+", match[0].lower()) if match else []
        if match and (len(words) >= 5 or (words[:1] == opening[:1] and len(words) >= min(3, len(opening)))):
            at = match.end()
        elif at == start:
            break
    return at


@cache
def _sentence_patterns(question: str) -> list[tuple[list[str], re.Pattern[str]]]:
    """Returns each sentence's words, and a pattern for some of them in order, up to a stop or the end of a line."""
    sentences = [re.findall(r"\w+", sentence.lower()) for sentence in re.split(r"(?<=[.?]) ", question)]
    patterns = ["".join(rf"(?:[^\w.?:]*+{word}\b)?" for word in words) + r" *[)\"]?(?:[.?:]|$)" for words in sentences]
    return [(words, re.compile(pattern, re.I | re.M)) for words, pattern in zip(sentences, patterns, strict=True)]
