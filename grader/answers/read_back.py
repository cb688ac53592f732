"""Reads each answer back for a student's own check. No key is in reach, so nothing can give a mark away."""

from collections.abc import Mapping, Sequence
from itertools import islice

from msgspec.structs import replace

from grader.answers.marking.criteria import answer_of
from grader.answers.marking.keys import key_for
from grader.answers.marking.passage import FIELD, Passage
from grader.answers.marking.search import Found, find
from grader.answers.places import AnswerLines, answer_lines
from grader.answers.records import Document, KernelFacts, Marked
from grader.records import Place
from grader.result import Criterion, Finding
from grader.rubric.answer_sheet import printed_questions
from grader.rubric.questions import Question, without_keys
from grader.rubric.schema import Rubric
from grader.wording import finding, sentence

MOST_SHEETS = 5  # that are searched for a blank field


def find_answers(
    documents: Sequence[Document],
    rubric: Rubric,
    kernel: KernelFacts | None = None,
    blank_sheets: Mapping[str, str] | None = None,
) -> tuple[Marked, ...]:
    """Returns a criterion for each question that is not marked, and whose reason says how the answer was read.

    An answer that is missing, blank or cannot be read also gets a warning, on its line if it has one.
    """
    questions = {id: without_keys(question, rubric.parameters) for id, question in rubric.questions.items()}
    found = find(documents, {id: key_for(each, rubric.parameters, kernel).glossary for id, each in questions.items()})
    lines = _lines_by_file(documents, blank_sheets or {}, found, printed_questions(questions))
    return tuple(_read_back(id, each, found[id], lines[each.explains or id]) for id, each in questions.items())


def _lines_by_file(
    documents: Sequence[Document], blank_sheets: Mapping[str, str], found: Mapping[str, Found], asked: Mapping[str, str]
) -> dict[str, dict[str, AnswerLines]]:
    """Returns, for each question, where it stands in the files that hold answers and in those that look like sheets."""
    answered = {passage.file for each in found.values() for passage in each.passages[:1]}
    texts = {doc.name: doc.typed for doc in documents if doc.name in answered}
    sheets = {doc.name: doc.typed for doc in documents if FIELD.search(doc.typed)}
    texts |= islice({**blank_sheets, **sheets}.items(), MOST_SHEETS)
    lines = {file: answer_lines(text, asked) for file, text in texts.items()} if asked else {}
    return {id: {file: own[id] for file, own in lines.items() if id in own} for id in asked}


def _read_back(id: str, question: Question, found: Found, lines: Mapping[str, AnswerLines]) -> Marked:
    if found.passages:
        reason = sentence("answers.read", question=question, passages=found.passages)
        warning = _unread_warning(id, question, found.passages[0], lines, reason)
    else:
        warning = _missing_warning(id, question, found, lines)
        reason = warning.message
    answer = replace(answer_of(question, found), is_incomplete=warning is not None)
    criterion = Criterion(id, 0, question.points, "not_run", question.title, reason, answer=answer)
    is_said = question.explains and not found.passages  # by the warning on the question that it explains
    return Marked(criterion, (warning,) if warning and not is_said else ())


def _missing_warning(id: str, question: Question, found: Found, lines: Mapping[str, AnswerLines]) -> Finding:
    """Returns the warning for a question with no answer: its fields are blank, or it was not found at all."""
    place = next((Place(file, min(own.fields.values())) for file, own in lines.items() if own.fields), None)
    entry = "unreadable" if found.unreadable else "blank" if place else "not-found"
    return finding(f"answers.{entry}", "warning", place, id=id, question=question, unreadable=found.unreadable)


def _unread_warning(
    id: str, question: Question, passage: Passage, lines: Mapping[str, AnswerLines], reason: str
) -> Finding | None:
    """Returns a warning on the first thing that an answer lacks: a value, or the explanation that is asked for."""
    blank = {name for name, text in passage.fields.answers.items() if not text} if passage.fields else set()
    if question.explains:
        lacking = [] if passage.shows_working else ["why:"]
    else:
        lacking = [r.blank.name for r in passage.readings if not r.value or r.blank.name in blank]
    if not lacking:
        return None
    own = lines.get(passage.file)
    place = Place(passage.file, own.fields.get(lacking[0].lower(), own.label)) if own else None
    is_blank = lacking[0] in blank
    return finding("answers.no-value", "warning", place, id=id, question=question, is_blank=is_blank, reason=reason)
