"""Looks through an upload's documents for each question's answer."""

import itertools
import re
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from msgspec import Struct

from grader.answers.marking.glossary import Glossary
from grader.answers.marking.labels import Label, labels_in, loose_labels
from grader.answers.marking.passage import Passage, read_passage
from grader.answers.marking.suggestion import MAX_PROSE, suggested
from grader.answers.marking.tokens import says
from grader.answers.records import PICTURE, Document
from grader.intake.reading.documents import is_named_as_answers
from grader.intake.submission import COMMENTS_SUFFIX
from grader.rubric.answer_sheet import INSTRUCTIONS, printed_questions

MAX_SEARCHED = 100_000  # characters in an upload
_SENTENCE = re.compile(r"(?:[^.?!\n]|\.(?=\S)|(?<=.{50})\n(?=[a-z\d]))+[.?!]*\s*")
_INSTRUCTIONS = re.compile(r"\W+".join(re.findall(r"\w+", INSTRUCTIONS)) + r"\.", re.IGNORECASE)
_POINTS = re.compile(r"[(\[]\d{1,3} ?(?:points?|pts?\.?|marks?)[)\]]", re.IGNORECASE)


class Found(Struct, frozen=True):
    """All that an upload holds for one question."""

    passages: list[Passage]  # the answer, and then any labelled ones that give other values
    unreadable: list[Document]


def find(documents: Sequence[Document], glossaries: Mapping[str, Glossary]) -> dict[str, Found]:
    """Returns what the documents hold for each question. One that `explains` another shares that one's answer."""
    asked = printed_questions({id: glossary.question for id, glossary in glossaries.items()})
    passages, unread, size = [], [], 0
    for doc in sorted(documents, key=lambda doc: (not is_named_as_answers(doc.name), len(doc.text))) if asked else ():
        if (size := size + len(doc.text) + 200) > MAX_SEARCHED:
            doc = Document(doc.name, problem=f"is past the limit of {MAX_SEARCHED:,} characters in an upload")
        unread += [doc] if doc.problem else []
        for text in doc.text.split("\n\n") if doc.name.endswith(COMMENTS_SUFFIX) else [doc.text]:
            passages += _passages(doc.name, text, asked, {id: glossaries[id] for id in asked})
    found = {id: _chosen([passage for owner, passage in passages if owner == id], unread) for id in asked}
    return {id: found[glossary.question.explains or id] for id, glossary in glossaries.items()}


def _chosen(passages: Sequence[Passage], unread: list[Document]) -> Found:
    """Returns the likeliest passage, with the labelled ones that disagree with it."""

    def likelihood(p: Passage) -> tuple[bool, ...]:
        is_meant = p.label in ("asked", "copy") or is_named_as_answers(p.file)
        return any(p.values), bool(p.fields), p.is_stated, is_meant, bool(p.label)

    best = sorted(passages, key=likelihood, reverse=True)[:1]
    rivals = [
        other
        for other in passages
        if other.label and (other.is_stated or (other.file == best[0].file and not best[0].fields))
        if any(value not in ("", first) for value, first in zip(other.values, best[0].values, strict=True))
    ]
    pictures = [Document(p.file, problem="has a picture in the answer") for p in best if PICTURE in p.words]
    return Found(best + rivals, unread + pictures)


def _passages(
    file: str, text: str, asked: Mapping[str, str], glossaries: Mapping[str, Glossary]
) -> list[tuple[str, Passage]]:
    """Returns each passage of a text, with its question. A text on something else has none."""
    own = re.fullmatch(r"(?:q|question|answer|part)[ _-]?(\d|[a-h])", PurePosixPath(file).stem.lower())
    ids, text = list(asked), (f"Question {own[1]}\n" if own else "") + _POINTS.sub("", text)
    labels, found, in_fields = labels_in(text, asked), [], []
    for label, following in itertools.pairwise([*labels, Label(len(text), 0, 0, "")]):
        words = re.sub(r"^(?:[:|] ?|[-=]{1,2}> ?|[-*] )", "", text[label.end : following.start].strip())
        is_other_list = label.kind == "numbered" and any(other.index >= len(ids) for other in labels)
        kind = "" if is_other_list or "loose" in (label.kind, following.kind) else label.kind
        for id in ids[label.index : label.index + 1]:
            found.append(
                (id, passage := read_passage(words, glossaries[id], file, kind, _notes(text, labels, ids, id)))
            )
            if passage.fields:  # as in "Q1: 32" above the sheet's own field
                in_fields.append(label)
                found.append((id, read_passage(passage.fields.above, glossaries[id], file, kind)))
    answered = {id for id, passage in found if any(passage.values)}
    # A short second answer within a line, such as "for the first one I meant 32"
    for label in loose_labels(text, ids) if labels and not any(passage.fields for _, passage in found) else ():
        rest = _SENTENCE.match(text, label.end)
        if (
            rest
            and len(rest[0].partition(", ")[0].split()) <= 4
            and not (text[label.start].isdigit() or any(map(label.overlaps, labels)))
        ):
            found.append((ids[label.index], read_passage(rest[0], glossaries[ids[label.index]], file, "loose")))
    # Where each question has its place on the sheet, what is in the fields of one is no answer to another.
    is_whole_sheet = {label.index for label in labels} >= set(range(len(ids)))
    rest_of_text = _without_labels(text, labels, in_fields if is_whole_sheet else [])
    for id, words in _by_topic(rest_of_text, glossaries).items() if answered != set(ids) else ():
        if id not in answered and ((passage := read_passage(words, glossaries[id], file)).is_stated or not labels):
            found.append((id, passage))
    if any(label.kind == "listed" for label in labels) and not is_named_as_answers(file):
        found = [(id, passage) for id, passage in found if passage.label not in ("", "listed")]  # the rest is the task
    is_answers = is_named_as_answers(file) or any(_is_an_answer(passage) for _, passage in found)
    return [(id, passage) for id, passage in found if is_answers and passage.words]


def _notes(text: str, labels: Sequence[Label], ids: Sequence[str], id: str) -> str:
    """Returns the text above the first answer, and that apart below the last unless it is about the last alone."""
    last, _, below = text[labels[-1].end :].strip().partition("\n\n")
    named = {label.index for label in loose_labels(below, ids) if not below[label.start].isdigit()}
    goes_on = named == {labels[-1].index} or (not named and re.search(r"(?im)^why:", last))
    return text[: labels[0].start] + ("" if goes_on and ids.index(id) != labels[-1].index else below)


def _is_an_answer(passage: Passage) -> bool:
    """Returns whether more than a bare number marks the passage as an answer. Sizes and steps are numbered too."""
    has_unit = any(reading.amount and reading.amount.has_unit for reading in passage.readings)
    return bool(passage.fields or (passage.is_stated and (has_unit or passage.label in ("asked", "copy"))))


def _without_labels(text: str, labels: Sequence[Label], with_passage: Sequence[Label]) -> str:
    """Returns the text less the sheet's instructions, its labels, and the passages that follow some of those.

    What stands apart below the last passage stays, since it may be about any question.
    """
    following = len(text) - len(text[labels[-1].end :].lstrip().partition("\n\n")[2]) if labels else 0
    for label in reversed(labels):
        text = f"{text[: label.start]}\n\n{text[following if label in with_passage else label.end :]}"
        following = label.start
    return _INSTRUCTIONS.sub("", text)


def _by_topic(text: str, glossaries: Mapping[str, Glossary]) -> dict[str, str]:
    """Sorts the sentences by the question that each is most about. One with no topic stays with the one before."""
    pieces = re.split(r"\n+|[,;.] | and ", text.strip())
    if len(pieces) == len(glossaries) and all(len(piece.split()) < 4 for piece in pieces):
        return dict(zip(glossaries, pieces, strict=True))
    found, current = dict.fromkeys(glossaries, ""), next(iter(glossaries))
    for sentence in _SENTENCE.findall(text):
        scores = {id: says(sentence, own.topic) for id, own in glossaries.items()}
        for id, own in glossaries.items() if len(text) < MAX_PROSE else ():  # a long text has ratios of all kinds
            scores[id] += any(mention.amount.has_unit for mention in suggested(sentence, own.blanks).values())
        best = [id for id, score in scores.items() if score == max(scores.values()) > 0]
        current = max(best, key=lambda id: (not found[id], id == current), default=current)
        found[current] += sentence
    return {id: words.strip() for id, words in found.items()}
