"""A criterion and its findings for each question."""

import hashlib
import re
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from grader.answers.marking.keys import Key, Target, key_for, shown
from grader.answers.marking.passages import MAX_PASSAGE, read_passage, shows_working
from grader.answers.marking.search import Found, Source, find
from grader.answers.marking.tokens import english, keys_of, scan
from grader.answers.marking.verdicts import Verdict, verdicts_on
from grader.answers.records import Document, KernelFacts, Marked
from grader.result import Answer, Cost, Criterion, Finding, Item, Severity
from grader.rubric.questions import Question, without_keys
from grader.rubric.schema import Rubric
from grader.totals import rounded, status_of
from grader.wording import finding, sentence

MAX_QUOTE = 300  # characters


def mark_answers(documents: Sequence[Document], rubric: Rubric, kernel: KernelFacts | None) -> tuple[Marked, ...]:
    keys = {id: key_for(question, rubric.parameters, kernel) for id, question in rubric.questions.items()}
    found = _found(documents, keys)
    return tuple(_marked(id, key, found[id], keys.get(key.question.explains)) for id, key in keys.items())


def find_answers(documents: Sequence[Document], rubric: Rubric) -> tuple[Marked, ...]:
    """For a student's own check: what was found, with no key in reach."""
    keys = {id: key_for(without_keys(question), {}, None) for id, question in rubric.questions.items()}
    return tuple(_located(id, rubric.questions[id], found) for id, found in _found(documents, keys).items())


def _found(documents: Sequence[Document], keys: Mapping[str, Key]) -> dict[str, Found]:
    found = find(documents, keys)
    return {id: found[key.question.explains or id] for id, key in keys.items()}


def _located(id: str, question: Question, found: Found) -> Marked:
    source = found.answers[0] if found.answers else None
    answer = Answer(question.text, source.words if source else "", file=source.file if source else None)
    answer = replace(answer, unreadable=_names(found))
    criterion = Criterion(id, 0, question.points, "not_run", question.title, answer=answer)
    if source:
        return Marked(replace(criterion, reason=sentence("answers.found", file=source.file)))
    entry = "unreadable" if found.unreadable else "not-found" if found.has_documents else "no-file"
    warning = _finding(entry, "warning", id, question, unreadable=found.unreadable)
    return Marked(replace(criterion, reason=warning.message), () if question.explains else (warning,))


def _finding(entry: str, severity: Severity, id: str, question: Question, **facts: object) -> Finding:
    name = question.title or f"Question {id}"
    return finding(f"answers.{entry}", severity, None, "", id=id, name=name, question=question, **facts)


def _names(found: Found) -> tuple[str, ...]:
    return tuple(document.name for document in found.unreadable)


def _marked(id: str, key: Key, found: Found, explained: Key | None) -> Marked:
    question = key.question
    sources = found.answers or found.strays or ((found.blank,) if found.blank else ())
    criterion = Criterion(id, 0, question.points, "review", question.title, answer=_answer(key, sources[:1], found))
    if not found.answers or (explained and not any(_explains(s.words, explained) for s in found.answers)):
        return _unanswered(criterion, question, found)
    if question.manual:
        reason = sentence("answers.manual")
        return Marked(replace(criterion, reason=reason, answer=_answer(key, sources, found)))
    readings = [(source, verdicts_on(source.words, key)) for source in found.answers]
    marks = [_judged(criterion, key, source, verdicts, found) for source, verdicts in readings]
    decided = [mark for mark in marks if mark.criterion.status != "review"]
    if len({_gist(verdicts) for _, verdicts in readings}) == 1 and (not decided or len(decided) == len(marks)):
        return marks[0]
    reason = sentence("answers.rivals", files=[source.file for source in sources])
    return Marked(replace(criterion, reason=reason, answer=_answer(key, sources, found)))


def _gist(verdicts: Mapping[str, Verdict]) -> tuple[object, ...]:
    return tuple(
        (v.outcome, shown(v.claim.value) if v.claim and v.outcome == "wrong" else "") for v in verdicts.values()
    )


def _explains(words: str, key: Key) -> bool:
    """Whether an answer holds more than its value."""
    known = english("small") | key.units.keys() | {word for t in key.targets for p in t.about for word in p.split()}
    passage = read_passage(words, key)
    others = [token for token in scan(words) if token.kind == "word" and token.key not in known]
    sides = [side for clause in passage.clauses for amount in clause.amounts for side in (amount, *amount.steps)]
    is_calculated = any(side.form not in ("number", "symbol") for side in sides)
    return is_calculated or len(others) > 1 or len(sides) > 2 or (shows_working(passage) and len(sides) < 2)


def _answer(key: Key, sources: Sequence[Source], found: Found) -> Answer:
    words = "\n\n".join(f"[{s.file}]\n{s.words}" if len(sources) > 1 else s.words for s in sources)
    stated = "; ".join(_stated_key(target) for target in key.targets if target.right)
    # What a person must open is never grouped, and neither is the lack of an answer.
    gist = keys_of(token for token in scan(words) if token.key not in (".", ",", "\n"))
    same = "\0".join((key.question.text, stated, key.basis, key.because, gist))
    group = hashlib.sha256(same.encode(errors="replace")).hexdigest()[:16] if gist and not found.unreadable else ""
    file = sources[0].file if sources else None
    return Answer(key.question.text, words[: 2 * MAX_PASSAGE], "", file, _names(found), stated, group)


def _stated_key(target: Target) -> str:
    values = " or ".join(shown(value, bool(target.part.per)) for value in target.right)
    return f"{target.part.title or target.name}: {values}" if target.name else values


def _unanswered(criterion: Criterion, question: Question, found: Found) -> Marked:
    if found.unreadable:
        return Marked(replace(criterion, reason=sentence("answers.open", unreadable=found.unreadable)))
    if found.strays and not found.answers:
        return Marked(replace(criterion, reason=sentence("answers.unattributed")))
    entry = "no-explanation" if found.answers else "blank" if found.has_documents else "no-file"
    missing = _finding(entry, "warning", criterion.id, question)
    criterion = replace(criterion, status=status_of(0, question.points), reason=missing.message)
    return Marked(criterion, (_costing(missing, criterion.id, question.points),))


def _costing(found: Finding, id: str, points: float) -> Finding:
    return replace(found, severity="error", costs=(Cost(id, points),)) if points > 0 else found


def _judged(criterion: Criterion, key: Key, source: Source, verdicts: dict[str, Verdict], found: Found) -> Marked:
    quotes = {name: _quote(source.words, verdict) for name, verdict in verdicts.items()}
    quote = " ... ".join(dict.fromkeys(filter(None, quotes.values())))
    shares = _shares(key, verdicts)
    items = tuple(item for item, _ in shares) if key.question.parts else ()
    score = min(rounded(sum(item.score for item, _ in shares)), criterion.max_score)
    criterion = replace(criterion, score=score, items=items, answer=replace(_answer(key, [source], found), quote=quote))
    deciding = [(target, verdicts[target.name]) for _, target in shares]
    reasons = [*_reasons(deciding), *filter(None, [_basis(key)])]
    if any(verdict.outcome == "doubt" for _, verdict in deciding):
        return Marked(replace(criterion, reason=" ".join(reasons)))
    if score < criterion.max_score and (found.unreadable or not source.is_sure):
        doubt = sentence("answers.open" if found.unreadable else "answers.misplaced", unreadable=found.unreadable)
        return Marked(replace(criterion, reason=" ".join([*reasons, doubt])))
    criterion = replace(criterion, status=status_of(score, criterion.max_score), reason=" ".join(reasons))
    findings = [
        _costing(_fault(criterion.id, key, target, verdicts[target.name], quotes[target.name]), criterion.id, lost)
        for item, target in shares
        if (lost := rounded(item.max_score - item.score)) or verdicts[target.name].outcome != "right"
    ]
    return Marked(criterion, tuple(findings))


def _shares(key: Key, verdicts: Mapping[str, Verdict]) -> list[tuple[Item, Target]]:
    """The question's equal shares, each with the target that decides it: its worst."""
    leads = [target for target in key.targets if not target.part.together_with]
    worth, shares = key.question.points / len(leads), []
    for lead in leads:
        members = [lead, *(target for target in key.targets if lead.name and target.part.together_with == lead.name)]
        order = ("wrong", "missing", "doubt", "right")
        worst = min(members, key=lambda target: order.index(verdicts[target.name].outcome))
        verdict = verdicts[worst.name]
        consolation = verdict.near_miss.points if verdict.near_miss and verdict.outcome == "wrong" else 0
        score = worth if verdict.outcome == "right" else min(consolation, worth)
        title = " and ".join(member.part.title or member.name for member in members)
        shares.append((Item(lead.name, title[:1].upper() + title[1:], score, worth), worst))
    return shares


def _facts(target: Target, verdict: Verdict) -> dict[str, str]:
    value = shown(verdict.claim.value, bool(target.part.per)) if verdict.claim else ""
    feedback = verdict.near_miss.feedback if verdict.near_miss else ""
    part = (target.part.title or target.name) if target.name else ""
    return {"value": value, "part": part, "feedback": feedback}


def _reasons(deciding: Sequence[tuple[Target, Verdict]]) -> list[str]:
    """Parts of which the same is to be said share a sentence."""
    alike: dict[str, tuple[str, dict[str, str]]] = {}
    for target, verdict in deciding:
        entry = f"answers.doubt-{verdict.doubt}" if verdict.outcome == "doubt" else f"answers.{verdict.outcome}"
        facts = _facts(target, verdict)
        gist = sentence(entry, **facts | {"part": ""})
        if gist in alike:
            facts["part"] = f"{alike[gist][1]['part']} and {facts['part']}"
        alike[gist] = entry, facts
    return [sentence(entry, **facts) for entry, facts in alike.values()]


def _basis(key: Key) -> str:
    return sentence(f"answers.basis-{key.basis}", because=key.because) if key.because and key.basis else ""


def _fault(id: str, key: Key, target: Target, verdict: Verdict, quote: str) -> Finding:
    entry = "part-missing" if verdict.outcome == "missing" else "wrong-answer"
    return _finding(entry, "note", id, key.question, basis=_basis(key), quote=quote, **_facts(target, verdict))


def _quote(words: str, verdict: Verdict) -> str:
    """The sentence that holds the claim."""
    if verdict.claim is None:
        return ""
    start, end = verdict.claim.amount.start, verdict.claim.amount.end
    before = re.split(r"[.?!;]\s|\n", words[max(start - MAX_QUOTE // 2, 0) : start])[-1]
    after = re.split(r"[.?!;](?:\s|$)|\n", words[end : end + MAX_QUOTE // 2])[0]
    return " ".join(f"{before}{words[start:end][:MAX_QUOTE]}{after}".split())
