"""Finds the line on which a question is answered, in a file as it was typed."""

from collections.abc import Mapping
from typing import NamedTuple

from grader.answers.marking.labels import labels_in
from grader.answers.marking.passage import FIELD
from grader.answers.reading.plain_text import plain_text

MOST_LINES = 1000  # that are searched in one file


class AnswerLines(NamedTuple):
    """Where one question stands in a file."""

    label: int
    fields: dict[str, int]  # by a blank's name in lower case, "" for an only blank, or "why:"


def answer_lines(typed: str, asked: Mapping[str, str]) -> dict[str, AnswerLines]:
    """Returns the lines of each question that has a label. `asked` has the text of each question, by its id."""
    # Line by line, since tidying the whole text would drop and join lines.
    text = "\n".join(plain_text(line).replace("\n", " ") for line in typed.split("\n")[:MOST_LINES])
    ids, labels, found = list(asked), labels_in(text, asked), dict[str, AnswerLines]()

    def line_at(offset: int) -> int:
        return text.count("\n", 0, offset) + 1

    for label, end in zip(labels, [*(label.start for label in labels[1:]), len(text)], strict=False):
        heads = reversed(list(FIELD.finditer(text, label.end, end)))
        fields = {"why:" if x["why"] else (x["name"] or "").strip().lower(): line_at(x.start()) for x in heads}
        for id in ids[label.index : label.index + 1]:
            if id not in found or (fields and not found[id].fields):
                start = label.end - len(text[label.start : label.end].lstrip())
                found[id] = AnswerLines(line_at(start), fields)
    return found
