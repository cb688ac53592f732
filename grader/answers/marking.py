"""A criterion and its findings for each question. So far a person marks them all."""

from collections.abc import Sequence

from grader.answers.records import Document, KernelFacts, Marked
from grader.result import Answer, Criterion, CriterionStatus
from grader.rubric.schema import Rubric


def mark_answers(documents: Sequence[Document], rubric: Rubric, kernel: KernelFacts | None) -> tuple[Marked, ...]:
    return _all(documents, rubric, "review" if documents else "failed")


def find_answers(documents: Sequence[Document], rubric: Rubric) -> tuple[Marked, ...]:
    return _all(documents, rubric, "not_run")


def _all(documents: Sequence[Document], rubric: Rubric, status: CriterionStatus) -> tuple[Marked, ...]:
    words = "\n".join(document.text for document in documents)
    return tuple(
        Marked(Criterion(id, 0, question.points, status, question.title, answer=Answer(question.text, words)))
        for id, question in rubric.questions.items()
    )
