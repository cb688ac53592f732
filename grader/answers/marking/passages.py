"""Cuts one document into a passage for each question: by its labels, or else by the topic of each sentence."""

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from grader.answers.marking.amounts import amounts_in, bare_value
from grader.answers.marking.clauses import unwrapped
from grader.answers.marking.glossary import Glossary
from grader.answers.marking.labels import Label, labels_in
from grader.answers.marking.prose import read_prose, within_limits
from grader.answers.marking.sheet import FIELD, fields_in
from grader.answers.marking.tokens import english, mentions, phrase_of, scan, tokenise

_SENTENCE = re.compile(r"(?:[^.?!\n]|\.(?=\S))+[.?!]*\s*")
_HEADING = re.compile(r"^([A-Za-z][A-Za-z ]{3,24})(?::|,?$)", re.MULTILINE)
_AFTER_LABEL = re.compile(r"\A(?:[:|] ?|[-=]{1,2}> ?|\* )")
_POINTS = re.compile(r"[(\[]\d{1,3} ?(?:points?|pts?\.?|marks?)[)\]]", re.IGNORECASE)


class Passages(Struct, frozen=True):
    """A document, cut up by question."""

    by_question: dict[str, str]  # empty where a question is labelled and left blank
    labels: dict[str, Label] = {}  # of the questions that have one
    before: str = ""  # the first answer
    after: str = ""  # sections on something else, and items past the last question
    has_other_numbering: bool = False  # there are more items than questions


def passages_of(text: str, glossaries: Mapping[str, Glossary], asked: Mapping[str, str]) -> Passages:
    """Returns each question's passage. `asked` has each question's text, as a student may copy it."""
    ids, text = list(glossaries), _POINTS.sub("", text)
    labels = labels_in(text, asked)
    sections = _other_sections(text, labels)
    labels = [label for label in labels if not any(label.start in section for section in sections)]
    after = "".join(text[section.start : section.stop] for section in sections)
    if not labels and (listed := _listed_values(text, glossaries)):
        return Passages(listed)
    labelled = {ids[label.index]: label for label in reversed(labels) if label.index < len(ids)}
    found, before = dict.fromkeys(labelled, ""), ""
    stops = sorted([*(label.start for label in labels), *(section.start for section in sections), len(text)])
    for label in [Label(0, 0, -1), *labels]:
        body = text[label.end : next(stop for stop in stops if stop >= label.end)]
        if label.index >= len(ids):
            after += body
            continue
        # The questions that follow, and have no label of their own, may be answered here too.
        owner = ids[label.index] if label.index >= 0 else ""
        heirs = list(itertools.takewhile(lambda id: id not in labelled, ids[label.index + 1 :]))
        if not heirs or (owner and fields_in(body, glossaries[owner])):
            pieces = [(owner, body)]
        else:
            pieces = list(_by_topic(body, owner, {id: glossaries[id] for id in (owner, *heirs) if id}))
        for id, piece in pieces:
            if id:
                found[id] = found.get(id, "") + piece
            else:
                before += piece
    by_question = {
        id: _without_question(
            _AFTER_LABEL.sub("", words.strip()).removesuffix("*/").removesuffix("\n*").strip(), glossaries[id]
        )
        for id, words in found.items()
    }
    return Passages(by_question, labelled, before.strip(), after.strip(), any(x.index >= len(ids) for x in labels))


def sentences_in(text: str) -> list[str]:
    """Returns the sentences and lines of a text, each with the space after it."""
    return _SENTENCE.findall(unwrapped(text) + "\n")


def topic_score(text: str, glossary: Glossary) -> int:
    """Returns how many signs there are that the text is about the question: topic words, and values in its units."""
    amounts = amounts_in(tokenise(within_limits(text), glossary.phrases), glossary)
    firm = [amount for amount in amounts if amount.form != "number" or (amount.unit and not amount.unit.is_loose)]
    wanted = {blank.form for blank in glossary.blanks}
    return mentions(text, glossary.topic) + sum(amount.form in wanted for amount in firm)


def is_mostly_about(sentence: str, id: str, glossaries: Mapping[str, Glossary]) -> bool:
    """Returns whether no other question fits the sentence better."""
    return topic_score(sentence, glossaries[id]) >= max(topic_score(sentence, other) for other in glossaries.values())


def stated_values(words: str, glossary: Glossary, is_sure: bool = False, is_named: bool = False) -> set[float]:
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


def _without_question(words: str, glossary: Glossary) -> str:
    """Takes off the first sentences if they only put the question again, in its own words."""
    asked = {token.text for token in scan(glossary.question.text)}
    instructions = {token.text for token in scan(glossary.question.text.rpartition("?")[2])}
    harmless = asked | glossary.linking | glossary.units.keys() | english("function", "distributing")
    while (sentence := _SENTENCE.match(words)) and not FIELD.search(sentence[0]):
        said = [token.text for token in scan(sentence[0]) if token.text not in tuple(",.?-:\n")]
        is_a_question = re.search(r"[\w)]\?\s*$", sentence[0]) and mentions(sentence[0], glossary.topic)
        is_an_instruction = len(said) > 4 and sum(word in instructions for word in said) > 0.7 * len(said)
        if not (is_a_question or is_an_instruction) or not harmless.issuperset(said):
            break
        words = words[sentence.end() :]
    return words


def _other_sections(text: str, labels: Sequence[Label]) -> list[range]:
    """Returns the sections such as "Grading" that follow the questions, each up to any answers after it."""
    firsts = {label.index: label.end for label in reversed(labels)}
    for heading in _HEADING.finditer(text, max(firsts.values(), default=len(text))):
        if phrase_of(heading[1]) in english("other_sections"):
            resumed = re.compile(r"^(?:my )?answers?\b:?$|^\(?(?:q?1|a)[.):] ", re.M | re.I).search(text, heading.end())
            return [range(heading.start(), resumed.start() if resumed else len(text))]
    return []


def _listed_values(text: str, glossaries: Mapping[str, Glossary]) -> dict[str, str]:
    """Returns the answers of a text that is nothing but one value for each question."""
    values = [value for value in re.split(r"\n|;|[,.] ", text) if value.strip()]
    pairs = list(zip(values, glossaries.values(), strict=False))
    are_values = all(any(bare_value(value, blank, own) for blank in own.blanks) for value, own in pairs)
    return dict(zip(glossaries, values, strict=True)) if len(values) == len(glossaries) and are_values else {}


def _by_topic(body: str, owner: str, glossaries: Mapping[str, Glossary]) -> Iterator[tuple[str, str]]:
    """Yields each sentence with its question. One with no clear topic follows on, as does the first after a label."""
    current, is_new_paragraph = owner, False
    for number, sentence in enumerate(sentences_in(body)):
        scores = {id: topic_score(sentence, glossary) for id, glossary in glossaries.items()}
        best = [id for id, score in scores.items() if score == max(scores.values()) > 0]
        following = dict(itertools.pairwise(["", *glossaries])).get(current, "")
        if best and (number or not owner):
            current = next(id for id in (following * is_new_paragraph, current, following, *best) if id in best)
        is_new_paragraph = sentence.endswith("\n\n")
        yield current, sentence
