"""Folds all that a repair cures into one finding on the line to change, with a question and never the edit."""

from collections.abc import Sequence

from msgspec.structs import replace

from grader.checks.scoring import merge_findings
from grader.experiments.evidence import CodeEvidence
from grader.records import Place
from grader.repair.records import Repair
from grader.result import Finding
from grader.wording import finding, sentence

_MOST_RELATED = 5
# On the line to change, these have a better question than the general one for the kind of edit.
_SELF_EXPLAINING = (
    *("bad-copy", "bad-free", "bad-allocation", "inputs-changed"),
    *("transposed-result", "transposed-operand", "swapped-operands"),
)


def without_hidden_runs(evidence: CodeEvidence) -> CodeEvidence:
    """Returns evidence in which each hidden input went as the public one did, so that nothing can be learnt of it."""
    demos = (replace(demo, runs=evidence.main, closer_look=None) if demo.hidden else demo for demo in evidence.demos)
    return replace(evidence, demos=tuple(demos))


def with_repair(findings: Sequence[Finding], after: Sequence[Finding], repair: Repair) -> tuple[Finding, ...]:
    """Returns the findings with those that the repair cures made one. `after` are the findings on the edited code.

    The one finding has the code of the costliest symptom, and the cost of them all. A symptom with another code
    stays as a note, for scripts that look for that code.
    """
    if repair.kind == "typo":
        return _with_typo_marked(findings, repair)
    remaining = {_identity(each) for each in (*after, finding("product.hidden", "error"))}
    gone = {_identity(each) for each in findings if _is_symptom(each)} - remaining
    cured = [each for each in findings if _identity(each) in gone]
    symptoms = merge_findings(cured)
    if not symptoms or symptoms[0].severity != "error":
        return tuple(findings)
    first = symptoms[0]
    # The costliest symptom may have shown on no one line.
    shown = next((place for each in symptoms if (place := _place_of(each) or each.seen_at)), None)
    seen_at = None if shown == repair.place else shown
    cause = replace(
        _moved(first, repair),
        message=sentence("repair.message", repair=repair, symptom=first.message, seen_at=seen_at),
        seen_at=seen_at,
        hint=first.hint if _explains_itself(first, repair) else sentence(f"repair.{repair.kind}"),
        costs=tuple(cost for each in cured for cost in each.costs),
        related=repair.other_places[:_MOST_RELATED],
    )
    others = {each.code: each for each in reversed(symptoms) if each.code != first.code}
    notes = (
        replace(
            _moved(each, repair), severity="note", title=sentence("repair.also", title=each.title), hint="", costs=()
        )
        for each in reversed(others.values())
    )
    return (cause, *notes, *(each for each in findings if each not in cured))


def _with_typo_marked(findings: Sequence[Finding], repair: Repair) -> tuple[Finding, ...]:
    """Moves the first compile error to the typo. A compiler often notices a missing `;` only on the next line."""
    errors = [each for each in findings if each.code == "compile-error" and each.file == repair.place.file]
    first = min(errors, key=lambda each: each.line or 0, default=None)
    return tuple(_moved(each, repair) if first and _identity(each) == _identity(first) else each for each in findings)


def _is_symptom(found: Finding) -> bool:
    """Speed and a GPU's verdict are not measured on the edited code, so nothing says that the edit cures them."""
    return found.code != "slow" and (
        found.severity == "error" or (found.severity == "warning" and (found.line or found.seen_at) is not None)
    )


def _explains_itself(symptom: Finding, repair: Repair) -> bool:
    shown_at = _place_of(symptom) or symptom.seen_at
    return symptom.code in _SELF_EXPLAINING and bool(symptom.hint) and shown_at == repair.place


def _moved(found: Finding, repair: Repair) -> Finding:
    seen_at = _place_of(found) or found.seen_at
    return replace(
        found,
        file=repair.place.file,
        line=repair.place.line,
        columns=repair.columns,
        seen_at=None if seen_at == repair.place else seen_at,
    )


def _place_of(found: Finding) -> Place | None:
    return Place(found.file, found.line) if found.file and found.line else None


def _identity(found: Finding) -> tuple[object, ...]:
    return found.code, found.title, found.file, found.line
