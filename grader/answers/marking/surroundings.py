"""Looks at the rest of a file for words that could change what one answer means."""

import re
from collections.abc import Iterator, Mapping

from grader.answers.marking.clauses import unwrapped
from grader.answers.marking.glossary import Glossary
from grader.answers.marking.labels import refers_to
from grader.answers.marking.passages import Passages, is_mostly_about, sentences_in, stated_values, topic_score
from grader.answers.marking.prose import read_prose
from grader.answers.marking.sheet import fields_in
from grader.answers.marking.tokens import begins_with, english, mentions, phrase_of, scan, tokenise
from grader.rubric.answer_sheet import INSTRUCTIONS

_COMMAND = re.compile(r"(?:^|\s)(?:--?[a-z]|\.?/)|[=$\\]")
_ANSWERS_HEADING = re.compile(r"^(?=(?:my |written )?(?:answers|questions)\W*$)", re.IGNORECASE | re.MULTILINE)
_OUR_INSTRUCTIONS = re.compile(r"\W+".join(re.findall(r"\w+", INSTRUCTIONS)) + r"\.?", re.IGNORECASE)
# What says who wrote the file, and when. It is accounted for by its shape, since no list can hold its words.
_IDENTITY = re.compile(
    r"""(?i:\b(?:name|net\ ?id|student(?:\ id)?|id|date|e-?mail|course|section|collaborators?|author|time\ spent)
            \ ?:(?:\ ?\S+){0,3})
      | \S+@\S+ | \b\d\d?[/.-]\d\d?[/.-]\d{2,4}\b | \b[A-Za-z]{2,}_?\d[\w.]*
      | \b[A-Z]{2,5}\ \d{3,4}\w*(?:\ [A-Z]{2}\b)?""",
    re.VERBOSE,
)
_CODE = re.compile(r"for ?\([^/]*\) ?\{?|[^/]*(?:\[.*\]|\bfloat |\(\))[^/]*;|[{}]")  # with no comment
_SHAPE = re.compile(r"\b([A-Za-z]) ?x ?\1\b")  # "n x n"
_PERSONS_NAME = re.compile(r"(?:[A-Z][a-z]+(?<!ed)(?:[ -]|$)){2,3}")


def disturbance(id: str, passages: Passages, glossaries: Mapping[str, Glossary], is_comments: bool) -> str:
    """Returns the first words outside the question's answer that could change what it means, or else ""."""
    fields = fields_in(passages.by_question[id], glossaries[id])
    before = _OUR_INSTRUCTIONS.sub("", passages.before)
    doubtful = [
        sentence
        for text, is_below in ((before, False), (passages.after, True))
        for sentence in sentences_in(text)
        if (mentions(sentence, english("revising")) and not is_comments)
        or _gives_another_value(sentence, id, passages, glossaries, is_below)
    ]
    for other in passages.by_question:
        doubtful += _in_another_answer(id, other, passages, glossaries) if other != id else ()
    if fields:  # a sheet may stand in any report, but nothing may stand among its fields
        doubtful += [fields.stray] if fields.stray else []
    elif not is_comments:
        lines = _ANSWERS_HEADING.split(before)[-1].split("\n")
        is_task = any(label.is_copy for label in passages.labels.values())  # most of it is then the course's own text
        lines = [*lines[-5 * is_task :], *passages.after.split("\n")]
        doubtful += [line for line in lines if not is_harmless(line, glossaries)]
    return next(iter(doubtful), "").strip()


def retraction(text: str) -> str:
    """Returns the first sentence of another file that may take an answer back, or else ""."""
    if not mentions(text, english("revising")):
        return ""
    revising = (sentence for sentence in sentences_in(text) if mentions(sentence, english("revising")))
    return next((found.strip() for found in revising if re.search(r"(?i)answer|question|sheet|\bq\d", found)), "")


def is_foreign(sentence: str) -> bool:
    """Returns whether a sentence is made of words, and none of them is English that we know."""
    if sum(letter.isalpha() and letter > "\u036f" for letter in sentence) > 3:
        return True  # another script
    words = [word.strip(".,:;!?()") for word in sentence.split()]
    words = [word for word in words if word.isalpha() and not word.isupper()]
    telling = {phrase_of(word) for word in words if word[2:] or word in ("is", "of", "to", "it", "on")}
    common = english("function", "linking", "neutral", "setting_aside", "distributing", "concluding", "headings")
    return sum(map(str.islower, words)) > 1 and not telling & common and not _COMMAND.search(sentence)


def _in_another_answer(id: str, other: str, passages: Passages, glossaries: Mapping[str, Glossary]) -> Iterator[str]:
    """Yields the sentences under another question that may be meant for this one."""
    text, glossary, index = passages.by_question[other], glossaries[other], list(glossaries).index(id)
    if fields := fields_in(text, glossary):
        # Reasons may say anything about their own question. What follows an empty line may be a note on any.
        for sentence in sentences_in(fields.why):
            is_revising, points_here = mentions(sentence, english("revising")) > 0, refers_to(sentence, index)
            is_note = sentence.strip() in unwrapped(fields.notes) and not topic_score(sentence, glossary)
            if (is_revising and (is_note or points_here)) or (is_note and points_here and re.search(r"\d", sentence)):
                yield sentence
            if is_note and _gives_another_value(sentence, id, passages, glossaries, is_below=False):
                yield sentence
        return
    _, _, notes = text.partition("\n\n")
    closing = sentences_in(notes) if other == list(glossaries)[-1] else []
    for number, sentence in enumerate(sentences_in(text)):
        is_unknown = bool(_unknown(_IDENTITY.sub("", sentence) if number else sentence, glossaries))
        is_its_own = topic_score(sentence, glossary) > 0
        is_tied = is_its_own or mentions(sentence, glossary.units.keys() | glossary.subjects) > 0
        has_number = any(token.kind == "number" for token in scan(sentence))
        is_its_working = not is_unknown and (is_its_own or (is_tied and has_number))
        if sentence in closing and not is_its_working and not is_harmless(sentence, glossaries):
            yield sentence  # a note at the end may be about any answer
        if is_unknown and number and not is_tied and not is_harmless(sentence, glossaries):
            yield sentence  # nothing ties it to that question
        if (refers_to(sentence, index) and (is_unknown or (has_number and not is_its_own))) or is_foreign(sentence):
            yield sentence
        # A question of several parts shares its units with the working of its neighbours.
        is_working = is_its_own or (glossaries[id].blanks[1:] and not is_unknown)
        if not is_working and _gives_another_value(sentence, id, passages, glossaries, sentence in closing):
            yield sentence


def _gives_another_value(
    sentence: str, id: str, passages: Passages, glossaries: Mapping[str, Glossary], is_below: bool
) -> bool:
    """Below the answers, a unit ties a value to the question. Elsewhere that takes its topic or label."""
    glossary, words = glossaries[id], passages.by_question[id]
    is_sure = refers_to(sentence, list(glossaries).index(id))
    if not (stated := stated_values(_IDENTITY.sub("", sentence), glossary, is_sure, is_named=is_sure or is_below)):
        return False
    fields = fields_in(words, glossary)
    own = stated_values("\n".join(fields.answers.values()) if fields else words, glossary, is_sure=True, is_named=True)
    return bool(stated - own) and is_mostly_about(sentence, id, glossaries)


def is_harmless(line: str, glossaries: Mapping[str, Glossary]) -> bool:
    """Returns whether a line is a title, a greeting, a name, a date, pasted code, or a reason in known words."""
    if _CODE.fullmatch(line.strip()):
        return True
    tokens = tokenise(rest := _SHAPE.sub("", _IDENTITY.sub("", line)).strip(), english("headings"))
    words = {token.text for token in tokens if token.kind != "number"}
    if words <= english("headings"):
        return rest != line.strip() or any(word[0].isalpha() for word in words) or len(words) == len(tokens)
    if _PERSONS_NAME.fullmatch(rest):  # and no word of it is one that we know
        return not words & english("neutral", "linking", "function", "headings", "setting_aside", "revising", "scaling")
    is_reason = begins_with(phrase_of(rest), english("reasons", "explaining")) and len(tokens) > 5
    return is_reason and not (_unknown(rest, glossaries) or mentions(rest, english("claiming")))


def _unknown(text: str, glossaries: Mapping[str, Glossary]) -> list[str]:
    """Returns the words and signs that are unknown, under the question that knows the most of them."""
    return min((read_prose(text, glossary).unknown for glossary in glossaries.values()), key=len)
