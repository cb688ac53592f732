"""Turns what was found and read into a criterion, with its findings, for each question."""

import hashlib
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from grader.answers.marking.keys import Key, key_for, shown
from grader.answers.marking.search import Found, find
from grader.answers.marking.suggestion import MAX_PROSE
from grader.answers.marking.verdicts import Verdict, are_swapped, verdict_on
from grader.answers.records import Document, KernelFacts, Marked
from grader.result import Answer, Cost, Criterion, Item
from grader.rubric.questions import Question
from grader.rubric.schema import Rubric
from grader.totals import rounded, status_of
from grader.wording import finding, sentence

_ABOUT_THE_NOTES = ("doubt-if_says", "doubt-remark", "doubt-symbol")


def mark_answers(documents: Sequence[Document], rubric: Rubric, kernel: KernelFacts | None) -> tuple[Marked, ...]:
    """Marks each question. A mark that is not certain goes to review, with a suggested score."""
    keys = {id: key_for(question, rubric.parameters, kernel) for id, question in rubric.questions.items()}
    found = find(documents, {id: key.glossary for id, key in keys.items()})
    return tuple(
        _marked(id, keys, found) if found[id].passages and not question.manual else _unmarked(id, keys[id], found[id])
        for id, question in rubric.questions.items()
    )


def answer_of(question: Question, found: Found) -> Answer:
    """Returns what the student wrote for the question, and how it was read."""
    passages, readings = found.passages, found.passages[0].readings if found.passages and not question.explains else []
    words = "\n\n".join(f"[{passage.file}]\n{passage.words}" if passages[1:] else passage.words for passage in passages)
    return Answer(
        question=question.text,
        words=words[: 2 * MAX_PROSE],
        quote=" ... ".join(dict.fromkeys(reading.quote for reading in readings if reading.quote)),
        file=passages[0].file if passages else None,
        unreadable=tuple(dict.fromkeys(document.name for document in found.unreadable)),
        value=_joined({reading.blank.title: reading.value for reading in readings}),
        in_prose=any(reading.kind != "value" for reading in readings),
    )


def _unmarked(id: str, key: Key, found: Found) -> Marked:
    """Returns a suggested zero, for a question that a person marks or whose answer was not found."""
    question, findings = key.glossary.question, []
    right = "" if question.manual else sentence("answers.key", right=_right(key), basis=key.basis)
    answer = replace(answer_of(question, found), key=right)
    if question.manual and not question.explains:
        reason, answer = "manual", replace(answer, is_manual=True)
        answer = replace(answer, group=_group(id, answer.words.lower().split())) if answer.words else answer
    elif found.unreadable:
        reason = "open"
    elif found.passages:
        reason = "manual" if found.passages[0].shows_working else "doubt-no_why"
        answer = replace(answer, group=_group(id, answer.words.split() if reason == "manual" else reason))
    else:
        reason, answer = "doubt-not_found", replace(answer, group=_group(id))
        missing = finding("answers.not-found", "warning", id=id, question=question)
        findings.append(replace(missing, costs=(Cost(id, question.points),)))
    reason = sentence(f"answers.{reason}", unreadable=found.unreadable)
    return Marked(Criterion(id, 0, question.points, "review", question.title, reason, answer=answer), tuple(findings))


def _marked(id: str, keys: Mapping[str, Key], everything: Mapping[str, Found]) -> Marked:
    key, found, question = keys[id], everything[id], keys[id].glossary.question
    passage, answer = found.passages[0], answer_of(question, found)
    verdicts = [verdict_on(reading, passage, key) for reading in passage.readings]
    shares = _shares(question, verdicts)
    score = min(rounded(sum(item.score for item, _ in shares)), question.points)
    verdict = next((verdict for verdict in verdicts if verdict.doubt), verdicts[0])
    doubts = {
        "open": score < question.points and found.unreadable and not (passage.fields and all(passage.values)),
        "rivals": found.passages[1:],
        f"doubt-{verdict.doubt}": verdict.doubt,
        "doubt-no_working": score and key.needs_working and not passage.shows_working,
        "doubt-swapped": not score and any(are_swapped(id, other, keys, everything) for other in keys),
    }
    doubt = next((name for name, holds in doubts.items() if holds), "")
    basis = sentence(f"answers.basis-{key.basis}", because=key.because) if key.because and key.basis else ""
    facts = {"verdict": verdict, "verdicts": verdicts, "passages": found.passages, "unreadable": found.unreadable}
    reason = sentence(f"answers.{doubt or 'marked'}", **facts)
    reason = reason if doubt and score == question.points else f"{reason} {basis}".strip()
    notes = passage.notes.strip()[-MAX_PROSE:] if doubt in _ABOUT_THE_NOTES else ""
    if notes and notes not in answer.words:
        answer = replace(answer, words=f"{answer.words}\n\n[elsewhere in {passage.file}]\n{notes}")
    right = _right(key)
    if doubt != "open":  # else it is in no group, since a person must open a file of this student's
        answer = replace(answer, group=_group(id, right, answer.value, score, doubt == "rivals", notes), unreadable=())
    status = "review" if doubt else status_of(score, question.points)
    items = tuple(item for item, _ in shares if verdicts[1:])
    faults = []
    for item, worst in shares:
        if (lost := rounded(item.max_score - item.score)) and not doubt:
            fault = finding("answers.wrong-answer", "error", id=id, question=question, basis=basis, verdict=worst)
            faults.append(replace(fault, costs=(Cost(id, lost),)))
    misses = tuple(dict.fromkeys(each.feedback for each in verdicts if each.feedback and not each.is_right))
    answer = replace(answer, key=right, near_misses=misses)
    criterion = Criterion(id, score, question.points, status, question.title, reason, items, answer)
    return Marked(criterion, tuple(faults))


def _right(key: Key) -> str:
    blanks = key.glossary.blanks
    return _joined({b.title: " or ".join(shown(value, b.form) for value in key.parts[b.name].right) for b in blanks})


def _shares(question: Question, verdicts: Sequence[Verdict]) -> list[tuple[Item, Verdict]]:
    """Returns the question's equal shares, each with the verdict that decides it: its worst."""
    by_share: dict[str, list[Verdict]] = {}
    for verdict in verdicts:
        name = verdict.reading.blank.name
        by_share.setdefault(question.asked[name].together_with or name, []).append(verdict)
    worth, shares = question.points / len(by_share), []
    for name, members in by_share.items():
        worst = min(members, key=lambda verdict: verdict.is_right)
        title = " and ".join(member.reading.blank.title for member in members)
        score = worth if worst.is_right else min(worst.points, worth)
        shares.append((Item(name, title[:1].upper() + title[1:], score, worth), worst))
    return shares


def _joined(values: Mapping[str, str]) -> str:
    """Returns "16" for an only value, and "grid: (32, 32); block: (32, 32)" for several."""
    return "; ".join(f"{title}: {value}" if len(values) > 1 else value for title, value in values.items() if value)


def _group(*alike: object) -> str:
    return hashlib.sha256(repr(alike).encode(errors="replace")).hexdigest()[:16]
