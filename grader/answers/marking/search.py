"""Looks through an upload's documents for each question's answer, and passes over those that hold none."""

import itertools
import re
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from msgspec import Struct

from grader.answers.marking.amounts import bare_value
from grader.answers.marking.glossary import Glossary
from grader.answers.marking.labels import refers_to
from grader.answers.marking.passages import (
    Passages,
    is_mostly_about,
    passages_of,
    sentences_in,
    stated_values,
    topic_score,
)
from grader.answers.marking.prose import read_prose
from grader.answers.marking.sheet import FIELD, Fields, fields_in
from grader.answers.marking.surroundings import disturbance, is_foreign, is_harmless, retraction
from grader.answers.marking.tokens import english, scan, tokenise
from grader.answers.records import PICTURE, Document
from grader.rubric.answer_sheet import printed_questions
from grader.rubric.questions import Question

MAX_SEARCHED = 100_000  # characters in an upload
MAX_NOTE = 300  # characters. A longer file that is named for nothing must show that it is about the questions.
_FOR_ANSWERS = re.compile(r"answer|solution|question|response|worksheet|\bans\b|^q\d", re.IGNORECASE)
_REPORT = re.compile(r"(?:report|write.?up)[^/]*$", re.IGNORECASE)
_FOR_SOMETHING_ELSE = re.compile(
    r"read.?me|task|hand.?out|instruction|install|build|licen[cs]e|\bout|\blog|result|input|\(comments\)$", re.I
)


class Source(Struct, frozen=True):
    """One file's answer to one question."""

    file: str
    words: str
    fields: Fields | None = None  # if it is on the answer sheet
    is_labelled: bool = False  # it surely belongs to this question
    disturbance: str = ""  # words elsewhere in the file that may change its meaning


class Found(Struct, frozen=True):
    """All that an upload holds for one question."""

    answers: tuple[Source, ...] = ()  # the likeliest first
    stray: Source | None = None  # text that may be the answer, where none was found
    unreadable: tuple[Document, ...] = ()
    has_documents: bool = False


def find(
    documents: Sequence[Document], questions: Mapping[str, Question], glossaries: Mapping[str, Glossary]
) -> dict[str, Found]:
    """Returns what the documents hold for each question. One that `explains` another shares that one's answer."""
    asked = printed_questions(questions)
    glossaries = {id: glossaries[id] for id in asked}
    ordered = sorted(documents, key=lambda document: (_is_for_something_else(document), not _is_for_answers(document)))
    count = sum(total <= MAX_SEARCHED for total in itertools.accumulate(len(doc.text) + 200 for doc in ordered))
    files = [_File(document, glossaries, asked) for document in ordered[:count]] if asked else []
    too_many = f"is past the limit of {MAX_SEARCHED:,} characters in an upload"
    unread = [document for document in ordered if document.problem]
    unread += [Document(doc.name, problem=too_many) for doc in ordered[count:] if not doc.problem]
    unread = [doc for doc in unread if not (_is_for_something_else(doc) and "limit" in doc.problem)]
    found = {id: _found(id, files, unread) for id in asked}
    return {id: found[question.explains or id] for id, question in questions.items()}


def is_blank(words: str) -> bool:
    """Returns whether the words are empty, or only a placeholder such as "TODO"."""
    said = " ".join(
        token.text.lower() for token in scan(FIELD.sub("", words.replace(PICTURE, ""))) if token.kind != "sign"
    )
    return not said or said in english("no_answer")


def _is_for_answers(document: Document) -> bool:
    return bool(_FOR_ANSWERS.search(PurePosixPath(document.name).name.replace("_", " ")))


def _is_for_something_else(document: Document) -> bool:
    name = PurePosixPath(document.name).name.replace("_", " ")
    return bool(_FOR_SOMETHING_ELSE.search(name)) and (_is_comments(document) or not _is_for_answers(document))


def _is_comments(document: Document) -> bool:
    return document.name.endswith(" (comments)")


def _found(id: str, files: Sequence["_File"], unread: Sequence[Document]) -> Found:
    giving = [file for file in files if file.gives_value(id)]
    giving = [file for file in giving if not _is_comments(file.document)] or giving
    # Once some file gives values, only those named for answers can still hold one in other words.
    any_gives = any(file.gives_value(other) for file in files for other in file.glossaries)
    likely = [file for file in files if file.may_hold_answers(any_gives)]
    worded = [file for file in likely if file not in giving and not is_blank(file.passages.by_question.get(id, ""))]
    worded = [file for file in worded if id in file.passages.labels or not _is_comments(file.document)]
    worded = [file for file in worded if not giving or (_is_for_answers(file.document) and id in file.passages.labels)]
    notes = (retraction(file.document.text) for file in files if not (file.giving or file.is_task))
    note = next(filter(None, notes), "")
    answers = sorted((file.source(id, note) for file in (*giving, *worded)), key=lambda source: source.fields is None)
    strays = (Source(file.document.name, words) for file in files if (words := file.stray(id, file in likely)))
    pictures = [
        Document(file.document.name, problem="has a picture that may hold the answer")
        for file in files
        if not file.document.problem and file.has_picture(id, file in likely and not answers)
    ]
    return Found(tuple(answers), None if answers else next(strays, None), (*unread, *pictures), bool(likely))


class _File:
    """A document, cut up by question."""

    def __init__(self, document: Document, glossaries: Mapping[str, Glossary], asked: Mapping[str, str]) -> None:
        self.document, self.glossaries = document, glossaries
        # The text of q2.txt is the answer to q2.
        own = re.fullmatch(r"(?:q|question|answer|part)[ _-]?(\d|[a-h])", PurePosixPath(document.name).stem.lower())
        text = f"Question {own[1]}\n{document.text}" if own else document.text
        self.passages: Passages = passages_of(text, glossaries, asked)
        self.giving = {id for id in self.passages.by_question if self._gives_value(id)}
        self.is_task = not _is_for_answers(document) and any(label.is_copy for label in self.passages.labels.values())

    def gives_value(self, id: str) -> bool:
        """Returns whether the file fills in the question's field, or states a value for it."""
        return id in self.giving

    def _gives_value(self, id: str) -> bool:
        words, glossary = self.passages.by_question[id], self.glossaries[id]
        if fields := fields_in(words, glossary):
            return not all(map(is_blank, fields.answers.values()))
        if is_blank(words):
            return False
        label = self.passages.labels.get(id)
        is_sure = label.is_named if label and _is_comments(self.document) else label is not None
        is_sure |= not (label or self.passages.before or _is_comments(self.document))
        return bool(stated_values(words, glossary, is_sure, is_named=bool(label and label.is_named)))

    def may_hold_answers(self, others_give_values: bool) -> bool:
        """Returns whether text in this file that states no value should still be seen by a person."""
        document, labels = self.document, self.passages.labels.values()
        if self.giving or _is_for_answers(document):
            return True
        if others_give_values or _is_comments(document):
            return any(label.is_named for label in labels) and _is_comments(document)
        with_numbers = [
            sentence
            for sentence in sentences_in(document.text)
            if re.search(r"(?<![\w./-])\d|[^\0-\u036f]\d", sentence)
        ]
        if any(label.is_copy for label in labels) or any(map(is_foreign, with_numbers)):
            return True
        if _REPORT.search(document.name) and with_numbers:
            return True
        if _is_for_something_else(document) or self.passages.has_other_numbering:
            return False
        is_a_note = len(document.text) < MAX_NOTE and not re.search(r"\./|\b(?:make|nvcc)\b", document.text)
        return is_a_note or len(labels) == len(self.glossaries)

    def source(self, id: str, note: str) -> Source:
        """Returns the question's passage and its place in the file. `note` is what another file says against it."""
        words = self.passages.by_question[id]
        is_labelled = id in self.passages.labels and not self.passages.has_other_numbering
        turning = disturbance(id, self.passages, self.glossaries, _is_comments(self.document)) or note
        return Source(self.document.name, words, fields_in(words, self.glossaries[id]), is_labelled, turning)

    def stray(self, id: str, is_likely: bool) -> str:
        """Returns text outside the question's passage that may answer it. It stands between a blank and a zero."""
        passages, glossary = self.passages, self.glossaries[id]
        others = {
            other: words
            for other, words in passages.by_question.items()
            if other != id and not is_blank(words) and not fields_in(words, self.glossaries[other])
        }
        # What stands around a copy of the questions is the task's own text.
        is_task = _is_for_something_else(self.document) and any(label.is_copy for label in passages.labels.values())
        before, after = ("", "") if is_task else (passages.before, passages.after)
        sentences = [s for text in (before, *others.values(), after) for s in sentences_in(text)]
        if stated := [
            sentence
            for sentence in sentences
            if stated_values(sentence, glossary) and is_mostly_about(sentence, id, self.glossaries)
        ]:
            return "".join(stated).strip()
        if not is_likely or _is_comments(self.document):
            return ""
        is_copied = any(label.is_copy for label in passages.labels.values())
        if (
            not (is_copied or (others and id in passages.labels))
            and re.search(r"\d", passages.before)
            and topic_score(passages.before, glossary)
        ):
            return passages.before
        is_sheet = fields_in(passages.by_question.get(id, ""), glossary) is not None
        for other, words in passages.by_question.items():
            fields = fields_in(words, self.glossaries[other]) if other != id else None
            if not fields or fields.why == fields.stray or is_blank(fields.why):
                continue
            is_loose = other not in self.giving or id not in passages.labels or fields.notes
            if is_loose or refers_to(fields.why, list(self.glossaries).index(id)):
                return fields.why  # it may be a note below the fields, and no reason for a value
        if is_sheet and (typed := re.findall(r"(?m)^\W*\d.*", passages.before)) and _is_for_answers(self.document):
            return "\n".join(typed)  # above the questions, in place of the fields
        if is_sheet and not is_blank(after) and self.giving.isdisjoint(self.glossaries):
            return after
        if pointing := [words for words in others.values() if refers_to(words, list(self.glossaries).index(id))]:
            return pointing[0]
        if id in passages.labels:  # left blank, unless all the answers follow the last question
            last = list(self.glossaries)[-1]
            return others[last] if list(others) == [last] and len(sentences_in(others[last])) > 1 else ""
        unsure = [words for other, words in others.items() if not self._is_spent(words, other, id)]
        lines = passages.before.split("\n")
        has_values = any(re.search(r"\d", line) and not is_harmless(line, self.glossaries) for line in lines)
        loose = [passages.after, passages.before if has_values or not passages.labels else ""]
        return next((words for words in (*unsure, *loose) if not is_blank(words)), "")

    def has_picture(self, id: str, anywhere: bool) -> bool:
        """Returns whether a picture stands where the answer may be."""
        label = self.passages.labels.get(id)
        is_answer = (
            label is not None and (label.is_named or bool(self.giving)) and not _is_for_something_else(self.document)
        )
        return (is_answer and PICTURE in self.passages.by_question[id]) or (anywhere and PICTURE in self.document.text)

    def _is_spent(self, words: str, id: str, wanted: str) -> bool:
        """Returns whether a passage is one statement for its own question, with nothing left for the wanted one."""
        glossary = self.glossaries[id]
        if id in self.passages.labels and any(bare_value(words, blank, glossary) for blank in glossary.blanks):
            return not topic_score(words, self.glossaries[wanted])
        prose, tokens = read_prose(words, glossary), tokenise(words, glossary.phrases)
        numbers = sum(token.kind == "number" or token.text in glossary.symbols for token in tokens)
        is_tidy = not prose.unknown and len(sentences_in(words)) == numbers == 1
        return is_tidy and not topic_score(words, self.glossaries[wanted]) and len(words.split()) < 20
