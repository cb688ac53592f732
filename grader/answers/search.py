"""Among an upload's documents, where each question is answered, and what else might hold its answer."""

import re
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from msgspec import Struct

from grader.answers.keys import Key
from grader.answers.records import PICTURE, Document
from grader.answers.split import Split, is_on_topic, split
from grader.answers.tokens import english, keys_of, says, scan, tokenise
from grader.answers.verdicts import read_passage

MAX_SEARCHED = 20  # documents; those named like answers come first
_LIKE_ANSWERS = re.compile(r"answer|report|write.?up|solution|question|response|worksheet|\bans\b|\bhw", re.I)
_LIKE_OTHERS = re.compile(r"read.?me|task|hand.?out|instruction|install|out(put)?\b|log\b|\.err|result|matrix|input", re.I)
_FILLER = re.compile(r"<[^<>\n]{0,60}>|\(\d{1,3} (?:points?|pts?|marks?)\)")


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
    questions = {id: key.question for id, key in keys.items()}
    ordered = sorted(documents, key=lambda document: (_is_named_otherwise(document), not _is_named_so(document)))
    splits = [(document, split(document.text, questions)) for document in ordered[:MAX_SEARCHED]]
    valued = [{id for id, words in cut.passages.items() if _states_value(words, keys[id], doc)} for doc, cut in splits]
    # Once some file gives values, a README or a task sheet that gives none is beside the point.
    kept = [
        (document, cut, ids)
        for (document, cut), ids in zip(splits, valued, strict=True)
        if ids or not _is_named_otherwise(document) or (not any(valued) and is_on_topic(document.text, questions))
    ]
    unread = [doc for doc in ordered if doc.problem and not (doc.text and _is_named_otherwise(doc))]
    unread += [Document(doc.name, problem="was not searched") for doc in ordered[MAX_SEARCHED:] if not doc.problem][:5]
    return {id: _found(id, keys[id], kept, unread) for id in keys}


def _is_named_so(document: Document) -> bool:
    return bool(_LIKE_ANSWERS.search(PurePosixPath(document.name).name))


def _is_named_otherwise(document: Document) -> bool:
    name = PurePosixPath(document.name)
    is_written = name.suffix.lower() in (".doc", ".docx", ".odt", ".rtf", ".tex")
    return bool(_LIKE_OTHERS.search(name.name.lower().replace("matrixmul", ""))) and not (is_written or _is_named_so(document))


def _states_value(words: str, key: Key, document: Document) -> bool:
    claims = [claim for claims in read_passage(words, key).claims.values() for claim in claims]
    if _is_named_otherwise(document):  # "make -j 4" and "3 times faster" answer nothing
        return any(c.strength == "firm" and c.pointed or c.amount.form == "counts" for c in claims)
    return any(claim.strength in ("firm", "weak") for claim in claims)


def _found(id: str, key: Key, kept: Sequence[tuple[Document, Split, set[str]]], unread: Sequence[Document]) -> Found:
    gives_values = any(id in ids for _, _, ids in kept)
    some_file_answers = any(ids for _, _, ids in kept)
    answers, strays, blank, unreadable = [], [], None, list(unread)
    for document, cut, ids in kept:
        words = cut.passages.get(id)
        if words is not None and not _is_blank(words):
            if id in ids or not gives_values:
                is_sure = id not in cut.unsure and not _states_value(cut.rest, key, Document("readme"))
                answers.append(Source(document.name, words, is_sure))
            has_picture = PICTURE in words
        else:
            if words is not None:
                blank = blank or Source(document.name, words)
            if stray := _stray(id, key, cut, bool(ids), some_file_answers and not _is_named_so(document)):
                strays.append(Source(document.name, stray, is_sure=False))
            has_picture = PICTURE in document.text and not gives_values
        if has_picture and not document.problem:
            unreadable.append(Document(document.name, problem="has a picture that may hold the answer"))
    return Found(tuple(answers), tuple(strays), blank, tuple(unreadable), bool(kept))


def _stray(id: str, key: Key, cut: Split, answers_others: bool, is_extra: bool) -> str:
    """Text that belongs to no question, or only doubtfully to another."""
    if not cut.passages:
        is_relevant = not is_extra or is_on_topic(cut.rest, {id: key.question})
        return cut.rest if is_relevant and not _is_blank(cut.rest) else ""
    if id not in cut.passages:
        return cut.loose[id] or (cut.rest if _states_value(cut.rest, key, Document("")) else "")
    # The questions may be listed first, and all the answers come after the last.
    ids = list(cut.passages)
    later = [cut.passages[other] for other in ids[ids.index(id) + 1 :]]
    if not cut.passages[id] and later and not any(later[:-1]) and is_on_topic(later[-1], {id: key.question}):
        return later[-1]
    is_alone = not answers_others and len(cut.passages) == 1
    return cut.rest if is_alone and _states_value(cut.rest, key, Document("readme")) else ""


def _is_blank(words: str) -> bool:
    """Empty, or only says that there is no answer."""
    words = _FILLER.sub("", words.replace(PICTURE, ""))
    tokens = tokenise(words, frozenset(), {})
    if any(token.kind == "number" for token in tokens) or len(tokens) > 25:
        return False
    has_words = any(token.kind == "word" and token.key not in english("answer_names") for token in tokens)
    goes_on = says(keys_of(tokens), english("turning") | english("concluding") | {"maybe", "guess", "think", "time"})
    gives_up = says(keys_of(scan(words)), english("giving_up"))
    return not has_words or (gives_up and (not goes_on or says(keys_of(tokens), ["of time", "have time", "no time"])))
