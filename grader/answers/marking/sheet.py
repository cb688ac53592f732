"""Reads the `Answer:` and `Why:` fields of the answer sheet. `grader/rubric/answer_sheet.py` writes it."""

import re

from msgspec import Struct

from grader.answers.marking.glossary import Glossary

FIELD = re.compile(r"(?<!\w)(?:(?P<why>why)|answer ?(?:\((?P<name>[^()\n]{1,60})\))?) ?[:|]", re.IGNORECASE)
# A line such as "Answer (revised):" or "Final answer:", which the sheet does not have.
_ADDED_FIELD = re.compile(r"^\W*(?:\w+ ){0,2}(?:answer|ans)\b[^:=\n]{0,30}[:=].*", re.IGNORECASE | re.MULTILINE)


class Fields(Struct, frozen=True):
    """One question's part of a sheet."""

    answers: dict[str, str]  # by the name of each blank
    why: str
    notes: str = ""  # what follows an empty line below the last field, and may be about any question
    stray: str = ""  # what stands above the fields, and any field that the student added


def fields_in(passage: str, glossary: Glossary) -> Fields | None:
    """Returns the passage's fields, or None if it is not laid out as on the sheet.

    A field runs to the next one. A field that is given twice holds both texts, and so is no value.
    """
    names = {name.lower(): name for name in glossary.question.asked}
    answers = dict.fromkeys(names.values(), "")
    heads = [head for head in FIELD.finditer(passage) if head["why"] or (head["name"] or "").strip().lower() in names]
    # Within a Why, only a new line opens a field.
    first_why = next((head.start() for head in heads if head["why"]), len(passage))
    heads = [head for head in heads if head.start() <= first_why or passage[head.start() - 1] == "\n"]
    if all(head["why"] for head in heads) or not any(head["why"] or head["name"] for head in heads):
        return None
    why = above = passage[: heads[0].start()].strip()  # what is typed above the fields is kept with the reasons
    for head, end in zip(heads, [*(head.start() for head in heads[1:]), len(passage)], strict=True):
        text = passage[head.end() : end].strip(" \n|")
        if head["why"]:
            why = f"{why}\n{text}".strip()
        elif text != answers[name := names[(head["name"] or "").strip().lower()]]:
            answers[name] = f"{answers[name]}\n{text}".strip()
    notes = passage[heads[-1].end() :].partition("\n\n")[2]
    return Fields(answers, why, notes, "\n".join([above, *_ADDED_FIELD.findall(why)]).strip())
