"""Among an upload's documents, where each question is answered, and what else might hold its answer."""

import itertools
import re
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from msgspec import Struct
from msgspec.structs import replace

from grader.answers.marking.keys import Key
from grader.answers.marking.mixups import holder_of, is_mixed_up
from grader.answers.marking.passages import read_passage
from grader.answers.marking.split import Split, is_on_topic, split
from grader.answers.marking.tokens import english, keys_of, says, scan, tokenise
from grader.answers.records import PICTURE, Document
from grader.rubric.questions import Question

MAX_SEARCHED = 60_000  # characters of an upload; files named like answers come first
_LIKE_ANSWERS = re.compile(r"answer|report|write.?up|solution|question|response|worksheet|\bans\b|\bhw", re.I)
_LIKE_A_SHEET = re.compile(r"read.?me|task|hand.?out|instruction|install", re.I)
_LIKE_DATA = re.compile(r"\bout|\blog|\.err|result|matrix(?!.?mul)|input", re.I)
_WRITTEN = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".tex", ".md")
_FILLER = re.compile(r"<[^<>\n]{0,60}>|[(\[]\d{1,3} (?:points?|pts?|marks?)[)\]]")


class Source(Struct, frozen=True):
    file: str
    words: str
    is_sure: bool = True  # that the words answer this question, and are all of the answer


class Found(Struct, frozen=True):
    answers: tuple[Source, ...] = ()
    strays: tuple[Source, ...] = ()  # text that may be the answer, where none was found
    blank: Source | None = None  # where it is labelled or copied, and not answered
    unreadable: tuple[Document, ...] = ()
    has_documents: bool = False


def find(documents: Sequence[Document], keys: Mapping[str, Key]) -> dict[str, Found]:
    if not keys:
        return {}
    questions = _with_explanations(keys)
    keys = {id: keys[id] for id in questions}
    ordered = sorted(documents, key=lambda document: (_is_named_otherwise(document), not _is_named_so(document)))
    count = sum(total <= MAX_SEARCHED for total in itertools.accumulate(len(doc.text) + 200 for doc in ordered))
    splits = [(document, split(_labelled_by_name(document, questions), questions)) for document in ordered[:count]]
    valued = [
        {id for id, words in cut.passages.items() if _states_value(words, keys[id], _is_named_otherwise(doc))}
        for doc, cut in splits
    ]
    # Once some file gives values, a README or a task sheet that gives none is beside the point.
    kept = [
        (document, cut, ids)
        for (document, cut), ids in zip(splits, valued, strict=True)
        if ids or not _is_named_otherwise(document) or (not any(valued) and _may_answer(document, cut, keys))
    ]
    unread = [doc for doc in ordered if doc.problem and not (doc.text and _is_named_otherwise(doc) and any(valued))]
    unread += [
        Document(doc.name, problem=f"is past the limit of {MAX_SEARCHED:,} characters in an upload")
        for doc in ordered[count:]
        if not (doc.problem or _is_named_otherwise(doc))
    ]
    return {id: _found(id, keys, kept, unread) for id in keys}


def _with_explanations(keys: Mapping[str, Key]) -> dict[str, Question]:
    """A question that asks to explain another is copied, and answered, as a part of that one."""
    questions = {id: key.question for id, key in keys.items() if not key.question.explains}
    for id, key in keys.items():
        if explained := questions.get(key.question.explains):
            questions[key.question.explains] = replace(explained, text=f"{explained.text} {id} {key.question.text}")
    return questions


def _labelled_by_name(document: Document, questions: Mapping[str, Question]) -> str:
    """The text of q2.txt is the answer to q2."""
    stem = PurePosixPath(document.name).stem.lower()
    for number, id in enumerate(questions, 1):
        if re.fullmatch(rf"(q|question|answer|part)[ _-]?({number}|{re.escape(id.lower())})", stem):
            return f"Question {number}\n{document.text}"
    return document.text


def _is_named_so(document: Document) -> bool:
    return bool(_LIKE_ANSWERS.search(PurePosixPath(document.name).name))


def _is_named_otherwise(document: Document) -> bool:
    path = PurePosixPath(document.name)
    is_data = _LIKE_DATA.search(path.name.replace("_", " ")) and path.suffix.lower() not in _WRITTEN
    return bool(is_data or _LIKE_A_SHEET.search(path.name)) and not _is_named_so(document)


def _may_answer(document: Document, cut: Split, keys: Mapping[str, Key]) -> bool:
    is_valued = any(_states_value(words, keys[id]) for id, words in cut.passages.items())
    return (
        is_valued or PICTURE in document.text or is_on_topic(document.text, {id: k.question for id, k in keys.items()})
    )


def _states_value(words: str, key: Key, strictly: bool = False) -> bool:
    if not words:
        return False
    claims = [claim for claims in read_passage(words, key).claims.values() for claim in claims]
    if strictly:  # "make -j 4" and "3 times faster" answer nothing
        return any((c.strength == "firm" and c.pointed) or c.amount.form == "counts" for c in claims)
    return any(claim.strength in ("firm", "weak") for claim in claims)


def _found(
    id: str, keys: Mapping[str, Key], kept: Sequence[tuple[Document, Split, set[str]]], unread: Sequence[Document]
) -> Found:
    key = keys[id]
    gives_values = any(id in ids for _, _, ids in kept)
    some_file_answers = any(ids for _, _, ids in kept)
    answers, strays, blank, unreadable = [], [], None, list(unread)
    for document, cut, ids in kept:
        words = cut.passages.get(id)
        if words is not None and not _is_blank(words, key):
            if id in ids or not gives_values:
                is_sure = id not in cut.unsure and not _states_value(cut.rest, key, strictly=True)
                answers.append(Source(document.name, words, is_sure and not is_mixed_up(id, cut, keys)))
            has_picture = PICTURE in words
        else:
            if words is not None:
                blank = blank or Source(document.name, words)
            if stray := _stray(id, key, cut, some_file_answers and not _is_named_so(document)) or holder_of(
                id, cut, keys
            ):
                strays.append(Source(document.name, stray, is_sure=False))
            has_picture = PICTURE in document.text and not gives_values
        if has_picture and not document.problem:
            unreadable.append(Document(document.name, problem="has a picture that may hold the answer"))
    return Found(tuple(answers), tuple(strays), blank, tuple(unreadable), bool(kept))


def _stray(id: str, key: Key, cut: Split, is_extra: bool) -> str:
    """Text that belongs to no question, or only doubtfully to another. It stands between a blank and a zero."""
    question = {id: key.question}
    amounts = [amount for clause in read_passage(cut.trailer, key).clauses for amount in clause.amounts]
    if any(amount.unit or amount.form == "ratio" for amount in amounts):
        return cut.trailer
    if not cut.passages:
        is_relevant = not is_extra or is_on_topic(cut.rest, question)
        return cut.rest if is_relevant and not _is_blank(cut.rest, key) else ""
    if not _is_blank(cut.loose.get(id, ""), key):
        return cut.loose[id]
    # What comes before a numbering is a heading, or the givens.
    if (id not in cut.passages or len(cut.passages) == 1) and _states_value(cut.rest, key, strictly=id in cut.passages):
        return cut.rest
    others = [words for other, words in cut.passages.items() if other != id and words]
    suspects = (words for words in others if not cut.passages.get(id) and is_on_topic(words, question))
    return next((words for words in suspects if _states_value(words, key, strictly=True)), "")


def _is_blank(words: str, key: Key) -> bool:
    """Empty, or only says that there is no answer."""
    words = _FILLER.sub("", words.replace(PICTURE, ""))
    tokens = tokenise(words, frozenset(), key.symbols)
    if any(t.kind == "number" or (t.kind == "symbol" and len(t.key) > 1) for t in tokens) or len(tokens) > 25:
        return False
    if not any(token.kind in ("word", "symbol") and token.key not in english("answer_names") for token in tokens):
        return True
    keys = keys_of(scan(words))
    is_counting = any(token.key in key.units and token.plural for token in tokens)
    return says(keys, english("giving_up")) and not is_counting and not says(keys, english("trying"))
