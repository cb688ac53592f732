"""Looks through an upload's documents for each question's answer, and passes over those that hold none."""

import itertools
import re
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from msgspec import Struct

from grader.answers.marking.amounts import bare_value
from grader.answers.marking.clauses import unwrapped
from grader.answers.marking.glossary import Glossary
from grader.answers.marking.labels import refers_to
from grader.answers.marking.passages import Passages, passages_of, sentences_in, topic_score
from grader.answers.marking.prose import read_prose
from grader.answers.marking.sheet import FIELD, Fields, fields_in
from grader.answers.marking.tokens import english, mentions, phrase_of, scan, tokenise
from grader.answers.records import PICTURE, Document
from grader.rubric.answer_sheet import printed_questions
from grader.rubric.questions import Question

MAX_SEARCHED = 100_000  # characters in an upload
MAX_NOTE = 300  # characters. A longer file that is named for nothing must show that it is about the questions.
_FOR_ANSWERS = re.compile(r"answer|solution|question|response|worksheet|\bans\b|^q\d", re.IGNORECASE)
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
    said = " ".join(token.text for token in scan(FIELD.sub("", words.replace(PICTURE, ""))) if token.kind != "sign")
    return not said or said in {" ".join(re.findall(r"[\w']+", phrase)) for phrase in english("no_answer")}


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
    worded = [file for file in worded if not giving or (_is_for_answers(file.document) and id in file.passages.labels)]
    answers = sorted((file.source(id) for file in (*giving, *worded)), key=lambda source: source.fields is None)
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
        return bool(_stated(words, glossary, is_sure, is_named=bool(label and label.is_named)))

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
        if any(label.is_copy for label in labels) or any(map(self._is_foreign, with_numbers)):
            return True
        if _is_for_something_else(document) or self.passages.has_other_numbering:
            return False
        is_a_note = len(document.text) < MAX_NOTE and not re.search(r"\./|\b(?:make|nvcc)\b", document.text)
        return is_a_note or len(labels) == len(self.glossaries)

    def source(self, id: str) -> Source:
        """Returns the question's passage, with what is known of its place in the file."""
        words = self.passages.by_question[id]
        is_labelled = id in self.passages.labels and not self.passages.has_other_numbering
        fields = fields_in(words, self.glossaries[id])
        return Source(self.document.name, words, fields, is_labelled, "" if fields else self._disturbance(id))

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
        is_task |= fields_in(passages.by_question.get(id, ""), glossary) is not None
        before, after = ("", "") if is_task else (passages.before, passages.after)
        sentences = [s for text in (before, *others.values(), after) for s in sentences_in(text)]
        if stated := [
            sentence for sentence in sentences if _stated(sentence, glossary) and self._best_topic(sentence, id)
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
        if id in passages.labels:  # left blank, unless all the answers follow the last question
            last = list(self.glossaries)[-1]
            return others[last] if list(others) == [last] and len(sentences_in(others[last])) > 1 else ""
        unsure = [words for other, words in others.items() if not self._is_spent(words, other, id)]
        has_values = re.search(r"\d:\d|^\W*\d|\b[a-z]+ \d", passages.before, re.MULTILINE)  # and is no mere heading
        loose = [passages.after, passages.before if has_values or not passages.labels else ""]
        return next((words for words in (*unsure, *loose) if not is_blank(words)), "")

    def has_picture(self, id: str, anywhere: bool) -> bool:
        """Returns whether a picture stands where the answer may be."""
        label = self.passages.labels.get(id)
        is_answer = (
            label is not None and (label.is_named or bool(self.giving)) and not _is_for_something_else(self.document)
        )
        return (is_answer and PICTURE in self.passages.by_question[id]) or (anywhere and PICTURE in self.document.text)

    def _best_topic(self, sentence: str, id: str) -> bool:
        return topic_score(sentence, self.glossaries[id]) >= max(
            topic_score(sentence, g) for g in self.glossaries.values()
        )

    def _is_spent(self, words: str, id: str, wanted: str) -> bool:
        """Returns whether a passage is one statement for its own question, with nothing left for the wanted one."""
        glossary = self.glossaries[id]
        if id in self.passages.labels and any(bare_value(words, blank, glossary) for blank in glossary.blanks):
            return not topic_score(words, self.glossaries[wanted])
        prose, numbers = (
            read_prose(words, glossary),
            sum(token.kind == "number" for token in tokenise(words, glossary.phrases)),
        )
        is_tidy = not prose.unknown and len(sentences_in(words)) == numbers == 1
        return is_tidy and not topic_score(words, self.glossaries[wanted]) and len(words.split()) < 20

    def _is_foreign(self, sentence: str) -> bool:
        """Returns whether a sentence is made of words, and hardly any of them is English that we know."""
        if re.search(r"(?:^|\s)(?:--?[a-z]|\.?/)|[=$\\]", sentence):
            return False  # a command
        words = [word.strip(".,:;!?()") for word in sentence.split()]
        words = [word for word in words if word.isalpha() and not word.isupper()]
        common = english("function", "linking", "neutral", "setting_aside", "distributing", "concluding")
        is_other_script = sum(letter.isalpha() and letter > "\u036f" for letter in sentence) > 3
        lower = [word for word in words if word.islower()]
        return is_other_script or (
            len(lower) > 1
            and not any(
                phrase_of(word) in common for word in words if word[2:] or word in ("is", "of", "to", "it", "on")
            )
        )

    def _disturbance(self, id: str) -> str:
        """Returns the first words outside the question's passage that could change what it means."""
        passages, glossary, index = self.passages, self.glossaries[id], list(self.glossaries).index(id)
        others = {other: words for other, words in passages.by_question.items() if other != id}
        own = _stated(passages.by_question[id], glossary, is_named=True, is_sure=True)
        for other, text in (("", passages.before), *others.items(), ("", passages.after)):
            for sentence in sentences_in(text):
                is_unknown = other and read_prose(sentence, self.glossaries[other]).unknown
                is_spent = other and (
                    topic_score(sentence, self.glossaries[other]) or (glossary.blanks[1:] and not is_unknown)
                )
                is_rival = not is_spent and _stated(sentence, glossary) - own and self._best_topic(sentence, id)
                if is_rival or (other and (self._is_foreign(sentence) or (is_unknown and refers_to(sentence, index)))):
                    return sentence.strip()
        # The lines that lead up to the answers, back to a heading such as "Answers", and those that follow them.
        leading = re.split(r"(?im)^(?=(?:my |written )?(?:answers|questions)\W*$)", passages.before)[-1]
        last = list(self.glossaries)[-1]
        closing = "\n".join(
            line
            for line in unwrapped(others.get(last, "")).partition("\n")[2].split("\n")
            if not topic_score(line, self.glossaries[last])
        )
        lines = (
            []
            if _is_comments(self.document)
            else [*leading.split("\n")[-5:], *closing.split("\n")[-3:], *passages.after.split("\n")]
        )
        return next((line for line in lines if not self._is_harmless(line)), "")

    def _is_harmless(self, line: str) -> bool:
        """Returns whether a line outside the answers has only known words, or is a name, a date or a title."""
        if any(not read_prose(line, glossary).unknown for glossary in self.glossaries.values()):
            return True
        if line.rstrip().endswith(":") or mentions(line, {"answer", "value", "this", "these", "not"}):
            return False
        is_field = re.match(
            r"(?i)\W*(?:name|net ?id|student(?: id)?|id|date|e-?mail|course|section|collaborators?|time spent) ?:", line
        )
        return bool(is_field) or not any(word.isalpha() and word.islower() for word in re.findall(r"\w+", line))


def _stated(words: str, glossary: Glossary, is_sure: bool = False, is_named: bool = False) -> set[float]:
    """Returns the values that the words give for the question. "make -j 4" and "3 times faster" give none.

    `is_sure` says that they stand where its answer would, and `is_named` that a label such as "Q1" says so.
    """
    if not re.search(r"\w", words) or not (is_sure or is_named or mentions(words, glossary.topic)):
        return set()
    values = {amount.value for blank in glossary.blanks if is_sure and (amount := bare_value(words, blank, glossary))}
    for mention in itertools.chain(*read_prose(words, glossary).mentions.values()):
        amount, subjects = mention.amount, {word for blank in glossary.blanks for word in blank.about}
        has_unit = amount.end > 0 and (amount.unit is not None or amount.form != "number")  # and is not implied
        is_on_topic = mentions(mention.quote, glossary.topic) > 0
        is_unmistakable = mention.is_direct and (has_unit or (mention.is_plain and mentions(mention.quote, subjects)))
        if (mention.is_plain and is_sure) or (has_unit and is_named) or (is_on_topic and is_unmistakable):
            values.add(mention.amount.value)
    return values
