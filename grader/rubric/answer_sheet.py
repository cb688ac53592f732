"""Writes the hand-out's answer sheet. `grader/answers/marking/passage.py` reads it back."""

import re
import textwrap
from collections.abc import Mapping

from grader.rubric.questions import Question

SHEET_FILE = "answers.txt"
WIDTH = 76  # columns
INSTRUCTIONS = (
    "Fill in this sheet and hand it in. Put only the value on an Answer line: a number, a ratio or a calculation, with "
    "its unit if it has any. Only that line is marked, unless the question asks for an explanation or for steps. Put "
    "your reasons on the Why line, and go on below it if you need more room. Leave the questions as they are. "
    "`mmgrade check` shows how each value is read."
)


def printed_questions(questions: Mapping[str, Question]) -> dict[str, str]:
    """Returns the text of each question that has a place on the sheet, followed by any that ask to explain it."""
    texts = {id: question.text for id, question in questions.items() if not question.explains}
    for question in questions.values():
        if question.explains:
            texts[question.explains] += f" {question.text}"
    return texts


def answer_sheet(questions: Mapping[str, Question]) -> str:
    """Returns the blank sheet: each question, a line for each of its values, and a line for the reasons."""
    paragraphs = [textwrap.fill(INSTRUCTIONS, WIDTH)]
    for number, (id, text) in enumerate(printed_questions(questions).items(), 1):
        numeral = re.fullmatch(r"q?(\d|[a-h])", id)
        heading = textwrap.fill(f"Question {numeral[1] if numeral else number}. {text}", WIDTH, break_on_hyphens=False)
        fields = [f"Answer ({name}):" if name else "Answer:" for name in questions[id].asked]
        paragraphs.append("\n".join([heading, *fields, "Why:"]))
    return "\n\n".join(paragraphs) + "\n"
