"""Reads each answer back for a student's own check. No key is in reach, so nothing can give a mark away."""

from collections.abc import Sequence

from grader.answers.marking.criteria import answer_of
from grader.answers.marking.keys import key_for
from grader.answers.marking.search import Found, find
from grader.answers.records import Document, KernelFacts, Marked
from grader.result import Criterion
from grader.rubric.questions import Question, without_keys
from grader.rubric.schema import Rubric
from grader.wording import finding, sentence


def find_answers(
    documents: Sequence[Document], rubric: Rubric, kernel: KernelFacts | None = None
) -> tuple[Marked, ...]:
    """Returns a criterion for each question that is not marked, and whose reason says how the answer was read."""
    questions = {id: without_keys(question, rubric.parameters) for id, question in rubric.questions.items()}
    found = find(documents, {id: key_for(each, rubric.parameters, kernel).glossary for id, each in questions.items()})
    return tuple(_read_back(id, question, found[id]) for id, question in questions.items())


def _read_back(id: str, question: Question, found: Found) -> Marked:
    entry = "answers.unreadable" if found.unreadable else "answers.not-found"
    warning = finding(entry, "warning", id=id, question=question, unreadable=found.unreadable)
    reason = sentence("answers.read", question=question, passages=found.passages) if found.passages else warning.message
    criterion = Criterion(id, 0, question.points, "not_run", question.title, reason, answer=answer_of(question, found))
    return Marked(criterion, () if found.passages or question.explains else (warning,))
