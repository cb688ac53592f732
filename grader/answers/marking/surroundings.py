"""Looks at the rest of a file for words that could change what one answer means."""

import re
from collections.abc import Iterator, Mapping

from grader.answers.marking.clauses import unwrapped
from grader.answers.marking.glossary import Glossary
from grader.answers.marking.labels import refers_to
from grader.answers.marking.passages import Passages, is_mostly_about, sentences_in, stated_values, topic_score
from grader.answers.marking.prose import read_prose
from grader.answers.marking.tokens import english, mentions, phrase_of

_COMMAND = re.compile(r"(?:^|\s)(?:--?[a-z]|\.?/)|[=$\\]")
_ANSWERS_HEADING = re.compile(r"^(?=(?:my |written )?(?:answers|questions)\W*$)", re.IGNORECASE | re.MULTILINE)
_NAME_FIELD = re.compile(
    r"\W*(?:name|net ?id|student(?: id)?|id|date|e-?mail|course|section|collaborators?|time spent) ?:", re.IGNORECASE
)


def disturbance(id: str, passages: Passages, glossaries: Mapping[str, Glossary], is_comments: bool) -> str:
    """Returns the first words outside the question's passage that could change what it means, or else ""."""
    glossary, index = glossaries[id], list(glossaries).index(id)
    own = stated_values(passages.by_question[id], glossary, is_sure=True, is_named=True)

    def gives_another_value(sentence: str) -> bool:
        return bool(stated_values(sentence, glossary) - own) and is_mostly_about(sentence, id, glossaries)

    for sentence in sentences_in(f"{passages.before}\n\n{passages.after}"):
        if gives_another_value(sentence):
            return sentence.strip()
    for other, text in passages.by_question.items():
        for sentence in sentences_in(text) if other != id else ():
            has_unknown = bool(read_prose(sentence, glossaries[other]).unknown)
            # A question of several parts shares its units with the working of its neighbours.
            is_working = topic_score(sentence, glossaries[other]) or (glossary.blanks[1:] and not has_unknown)
            points_back = has_unknown and refers_to(sentence, index)
            if points_back or is_foreign(sentence) or (not is_working and gives_another_value(sentence)):
                return sentence.strip()
    lines = () if is_comments else _framing_lines(id, passages, glossaries)
    return next((line for line in lines if not _is_harmless(line, glossaries)), "")


def is_foreign(sentence: str) -> bool:
    """Returns whether a sentence is made of words, and none of them is English that we know."""
    if sum(letter.isalpha() and letter > "\u036f" for letter in sentence) > 3:
        return True  # another script
    words = [word.strip(".,:;!?()") for word in sentence.split()]
    words = [word for word in words if word.isalpha() and not word.isupper()]
    telling = {phrase_of(word) for word in words if word[2:] or word in ("is", "of", "to", "it", "on")}
    common = english("function", "linking", "neutral", "setting_aside", "distributing", "concluding")
    return sum(map(str.islower, words)) > 1 and not telling & common and not _COMMAND.search(sentence)


def _framing_lines(id: str, passages: Passages, glossaries: Mapping[str, Glossary]) -> Iterator[str]:
    """Yields the lines that lead up to the answers, back to a heading such as "Answers", and those that close them."""
    yield from _ANSWERS_HEADING.split(passages.before)[-1].split("\n")[-5:]
    if (last := list(glossaries)[-1]) != id:
        closing = unwrapped(passages.by_question.get(last, "")).split("\n")[1:]
        yield from [line for line in closing if not topic_score(line, glossaries[last])][-3:]
    yield from passages.after.split("\n")


def _is_harmless(line: str, glossaries: Mapping[str, Glossary]) -> bool:
    """Returns whether a line has only known words, or is a name, a date or a title."""
    if any(not read_prose(line, glossary).unknown for glossary in glossaries.values()):
        return True
    if line.rstrip().endswith(":") or mentions(line, {"answer", "value", "this", "these", "not"}):
        return False
    return bool(_NAME_FIELD.match(line)) or not any(w.isalpha() and w.islower() for w in re.findall(r"\w+", line))
