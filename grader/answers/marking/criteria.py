"""Turns what was found and read into a criterion, with its findings, for each question."""

import hashlib
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from grader.answers.marking.glossary import Glossary
from grader.answers.marking.keys import Key, key_for, shown
from grader.answers.marking.prose import MAX_PROSE
from grader.answers.marking.search import Found, Source, find, is_blank
from grader.answers.marking.tokens import phrase_of
from grader.answers.marking.verdicts import Reading, Verdict, readings_of, shows_working, verdict_on
from grader.answers.records import Document, KernelFacts, Marked
from grader.result import Answer, Cost, Criterion, Finding, Item, Severity
from grader.rubric.questions import Question, without_keys
from grader.rubric.schema import Rubric
from grader.totals import rounded, status_of
from grader.wording import finding, sentence


def mark_answers(documents: Sequence[Document], rubric: Rubric, kernel: KernelFacts | None) -> tuple[Marked, ...]:
    """Marks each question. A mark that is not certain goes to review, with a suggested score."""
    keys = {id: key_for(question, rubric.parameters, kernel) for id, question in rubric.questions.items()}
    found = find(documents, rubric.questions, {id: key.glossary for id, key in keys.items()})
    return tuple(_marked(id, keys, found) for id in keys)


def find_answers(
    documents: Sequence[Document], rubric: Rubric, kernel: KernelFacts | None = None
) -> tuple[Marked, ...]:
    """Reads each answer back for a student's own check. No key is in reach, so nothing can give a mark away."""
    questions = {id: without_keys(question, rubric.parameters) for id, question in rubric.questions.items()}
    glossaries = {id: key_for(question, rubric.parameters, kernel).glossary for id, question in questions.items()}
    found = find(documents, questions, glossaries)
    return tuple(_read_back(id, glossaries, found[id]) for id in questions)


def _read_back(id: str, glossaries: Mapping[str, Glossary], found: Found) -> Marked:
    question = glossaries[id].question
    sources = found.answers or ((found.stray,) if found.stray else ())
    readings = readings_of(sources[0], glossaries[id]) if sources else []
    criterion = Criterion(
        id, 0, question.points, "not_run", question.title, answer=_answer(question, sources[:1], readings, found)
    )
    if not sources:
        entry = "unreadable" if found.unreadable else "not-found" if found.has_documents else "no-file"
        warning = _finding(entry, "warning", id, question, unreadable=found.unreadable)
        return Marked(replace(criterion, reason=warning.message), () if question.explains else (warning,))
    if not readings:
        is_bare = question.explains and not _is_explained(sources, glossaries[question.explains])
        return Marked(replace(criterion, reason=sentence("answers.found-no-why" if is_bare else "answers.found")))
    source, sentences = sources[0], []
    for reading in readings:
        if source.fields and is_blank(source.fields.answers[reading.blank.name]):
            entry = "read-blank"
        elif reading.amount and not reading.prose:
            entry = "read"
        elif source.fields:
            entry = "read-not-a-value"
        else:
            entry = "read-from-prose" if reading.amount else "read-nothing"
        sentences.append(sentence(f"answers.{entry}", form=reading.blank.form, **_facts(reading)))
    if any(reading.prose for reading in readings):
        forms = {reading.blank.form for reading in readings if reading.prose}
        sentences.append(sentence("answers.how-to-write", forms=forms, on_sheet=source.fields is not None))
    if source.fields and source.disturbance:
        sentences.append(sentence("answers.read-beside", elsewhere=source.disturbance))
    if len(rivals := _rivals(found.answers, glossaries[id])) > 1:
        sentences.append(sentence("answers.rivals", files=[rival.file for rival in rivals]))
    return Marked(replace(criterion, reason=" ".join(sentences)))


def _marked(id: str, keys: Mapping[str, Key], everything: Mapping[str, Found]) -> Marked:
    key, found = keys[id], everything[id]
    question = key.glossary.question
    sources: Sequence[Source] = found.answers or ((found.stray,) if found.stray else ())
    criterion = Criterion(
        id, 0, question.points, "review", question.title, answer=_answer(question, sources, [], found)
    )
    is_bare = found.answers and question.explains and not _is_explained(sources, keys[question.explains].glossary)
    if not sources or is_bare:
        return _unanswered(criterion, question, found)
    if question.manual:
        group = _group(id, phrase_of(" ".join(source.words for source in sources)))
        return Marked(_grouped(replace(criterion, reason=sentence("answers.manual")), "", group))

    sources = _rivals(sources, key.glossary)
    readings = readings_of(sources[0], key.glossary)
    verdicts = [verdict_on(reading, sources[0], key) for reading in readings]
    shares = _shares(question, verdicts)
    score = min(rounded(sum(item.score for item, _ in shares)), question.points)
    doubts = [_sentence(f"doubt-{verdict.doubt}", verdict, sources[0]) for verdict in verdicts if verdict.doubt]
    if len(sources) > 1:
        doubts.append(sentence("answers.rivals", files=[source.file for source in sources]))
    if not found.answers:
        doubts = [sentence("answers.unattributed")]
    if score and key.needs_working and not shows_working(sources[0], readings, key.glossary):
        doubts.append(sentence("answers.doubt-no_working"))
    if score < question.points and found.unreadable and not sources[0].fields:
        doubts.append(sentence("answers.open", unreadable=found.unreadable))
    if score < question.points and not doubts and _fits_another(id, sources[0], keys, everything):
        doubts.append(sentence("answers.doubt-misplaced"))

    marks = [
        _sentence("right" if v.is_right else "wrong" if v.reading.amount else "missing", v, sources[0])
        for v in verdicts
        if v.reading.amount or not v.doubt
    ]
    basis = sentence(f"answers.basis-{key.basis}", because=key.because) if key.because and key.basis else ""
    criterion = replace(
        criterion,
        score=score,
        status="review" if doubts else status_of(score, question.points),
        reason=" ".join(dict.fromkeys(filter(None, [*doubts, *marks * (not doubts), basis]))),
        items=tuple(item for item, _ in shares) if len(verdicts) > 1 else (),
        answer=_answer(question, sources, readings, found),
    )
    stated = _joined(
        {r.blank.title: " or ".join(shown(v, r.blank.form) for v in key.parts[r.blank.name].right) for r in readings}
    )
    criterion = _grouped(criterion, stated, _group(id, stated, [reading.value for reading in readings], score))
    faults = [_fault(id, question, item, verdict, basis) for item, verdict in shares if not verdict.is_right]
    return Marked(criterion, () if doubts else tuple(faults))


def _rivals(sources: Sequence[Source], glossary: Glossary) -> Sequence[Source]:
    """Returns the first source and those that disagree with it. Against a sheet, prose must give a value."""

    def disagrees(source: Source) -> bool:
        for first, other in zip(readings_of(sources[0], glossary), readings_of(source, glossary), strict=True):
            answer = other.prose.answer(other.blank) if other.prose else None
            if sources[0].fields and not source.fields:
                if other.amount and (other.value != first.value or (answer and answer.is_set_aside)):
                    return True
            elif other.value != first.value or (
                other.prose and other.prose.unknown and not (first.prose and first.prose.unknown)
            ):
                return True
        return False

    return [*sources[:1], *filter(disagrees, sources[1:])]


def _fits_another(id: str, source: Source, keys: Mapping[str, Key], everything: Mapping[str, Found]) -> bool:
    """Returns whether a wrong answer is right for another question, which is not rightly answered itself."""

    def is_right(candidate: Source, key: Key) -> bool:
        readings = readings_of(candidate, key.glossary)
        return bool(readings) and all(verdict_on(reading, candidate, key).is_right for reading in readings)

    moved = Source(source.file, "\n".join(source.fields.answers.values()) if source.fields else source.words)
    return any(
        is_right(moved, key) and not any(is_right(own, key) for own in everything[other].answers)
        for other, key in keys.items()
        if other != id and not any(reading.prose for reading in readings_of(moved, key.glossary))
    )


def _is_explained(sources: Sequence[Source], glossary: Glossary) -> bool:
    return any(shows_working(source, readings_of(source, glossary), glossary) for source in sources)


def _answer(question: Question, sources: Sequence[Source], readings: Sequence[Reading], found: Found) -> Answer:
    words = "\n\n".join(f"[{source.file}]\n{source.words}" if sources[1:] else source.words for source in sources)
    return Answer(
        question=question.text,
        words=words[: 2 * MAX_PROSE],
        quote=" ... ".join(dict.fromkeys(reading.quote for reading in readings if reading.quote)),
        file=sources[0].file if sources else None,
        unreadable=() if sources and sources[0].fields else tuple(document.name for document in found.unreadable),
        value=_joined({reading.blank.title: reading.value for reading in readings}),
        in_prose=any(reading.prose for reading in readings),
    )


def _joined(values: Mapping[str, str]) -> str:
    """Returns "16" for an only value, and "grid: (32, 32); block: (32, 32)" for several."""
    return "; ".join(f"{title}: {value}" if len(values) > 1 else value for title, value in values.items() if value)


def _group(*alike: object) -> str:
    return hashlib.sha256(repr(alike).encode(errors="replace")).hexdigest()[:16]


def _grouped(criterion: Criterion, key: str, group: str) -> Criterion:
    """What would lose points while a file is unread is never grouped, since a person must open that file."""
    assert criterion.answer
    must_open = criterion.answer.unreadable and criterion.score < criterion.max_score
    unreadable = criterion.answer.unreadable if must_open else ()
    return replace(
        criterion, answer=replace(criterion.answer, key=key, group="" if must_open else group, unreadable=unreadable)
    )


def _unanswered(criterion: Criterion, question: Question, found: Found) -> Marked:
    if found.unreadable:
        return Marked(replace(criterion, reason=sentence("answers.open", unreadable=found.unreadable)))
    entry = "no-explanation" if found.answers else "blank" if found.has_documents else "no-file"
    missing = _finding(entry, "warning", criterion.id, question)
    criterion = replace(criterion, status=status_of(0, question.points), reason=missing.message)
    return Marked(criterion, (_costing(missing, criterion.id, question.points),))


def _shares(question: Question, verdicts: Sequence[Verdict]) -> list[tuple[Item, Verdict]]:
    """Returns the question's equal shares, each with the verdict that decides it: its worst."""
    by_share: dict[str, list[Verdict]] = {}
    for verdict in verdicts:
        name = verdict.reading.blank.name
        by_share.setdefault(question.asked[name].together_with or name, []).append(verdict)
    worth, shares = question.points / len(by_share), []
    for name, members in by_share.items():
        worst = min(members, key=lambda verdict: verdict.is_right)
        score = worth if worst.is_right else min(worst.near_miss.points, worth) if worst.near_miss else 0
        title = " and ".join(member.reading.blank.title for member in members)
        shares.append((Item(name, title[:1].upper() + title[1:], score, worth), worst))
    return shares


def _facts(reading: Reading) -> dict[str, str]:
    return {"value": reading.value, "quote": reading.quote, "part": reading.blank.title if reading.blank.name else ""}


def _sentence(entry: str, verdict: Verdict, source: Source) -> str:
    unknown = verdict.reading.prose.unknown if verdict.reading.prose else ()
    feedback = verdict.near_miss.feedback if verdict.near_miss else ""
    facts = _facts(verdict.reading)
    return sentence(f"answers.{entry}", feedback=feedback, unknown=unknown, elsewhere=source.disturbance, **facts)


def _fault(id: str, question: Question, item: Item, verdict: Verdict, basis: str) -> Finding:
    entry = "wrong-answer" if verdict.reading.amount else "part-missing"
    feedback = verdict.near_miss.feedback if verdict.near_miss else ""
    fault = _finding(entry, "note", id, question, basis=basis, feedback=feedback, **_facts(verdict.reading))
    return _costing(fault, id, rounded(item.max_score - item.score))


def _finding(entry: str, severity: Severity, id: str, question: Question, **facts: object) -> Finding:
    name = question.title or f"Question {id}"
    return finding(f"answers.{entry}", severity, None, "", id=id, name=name, question=question, **facts)


def _costing(found: Finding, id: str, points: float) -> Finding:
    return replace(found, severity="error", costs=(Cost(id, points),)) if points > 0 else found
