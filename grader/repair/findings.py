"""Folds what a repair cures into one finding for each mistake, on its line, with a question and never the edit."""

from collections.abc import Callable

from msgspec.structs import replace

from grader.checks.assessment import Findings
from grader.checks.scoring import merge_findings
from grader.experiments.evidence import CodeEvidence
from grader.records import Place
from grader.repair.records import Mistake, Repair
from grader.result import Cost, Finding
from grader.totals import rounded
from grader.wording import finding, sentence

_MOST_RELATED = 5
_OF_THE_WHOLE_PRODUCT = ("wrong-result", "missing-terms", "unwritten-output")  # their line is only a guess
_SHOW_ELSEWHERE = ("out-of-bounds", "uninitialized-read", "race", "unwritten-output", "wrong-result", "never-finishes")
# On the line to change, these have a better question than the general one for the kind of edit.
_SELF_EXPLAINING = (
    *("bad-copy", "bad-free", "bad-allocation", "inputs-changed"),
    *("transposed-result", "transposed-operand", "swapped-operands"),
)


def with_repair(findings: Findings, repair: Repair, judge: Callable[[CodeEvidence], Findings]) -> Findings:
    """Returns the findings with one for each mistake, in place of the symptoms that the repair cures.

    `judge` gives the findings on an edited version. A mistake has the code of its costliest symptom when it is alone.
    A symptom with any other code stays as a note, for scripts that look for that code. If the repair wins back no
    points, the findings stay as they are, unless it cures a run that we had to stop and left for review.
    """
    if repair.achieves == "build":
        return _with_typo_marked(findings, repair.mistakes)
    if not repair.mistakes:
        return tuple(map(_off_its_line, findings))
    after = judge(_without_hidden_runs(repair.evidence))
    cured = _gone(findings, after)
    shared = cured if len(repair.mistakes) == 1 else []  # or we cannot tell whose they are
    own_symptoms = [
        merge_findings(_gone(judge(_without_hidden_runs(each.alone)), after) if each.alone else shared)
        for each in repair.mistakes
    ]
    rest = [each for each in findings if each not in cured]
    costs = [cost for each in cured for cost in each.costs]
    if repair.achieves == "part" and not costs:
        rest, costs = _with_cost_shared(rest, len(repair.mistakes))
    if not costs and all(each.code != "unsupported" for each in cured):  # a vast grid that we stopped costs nothing yet
        return findings
    shares = _shares(costs, [[cost for each in symptoms for cost in each.costs] for symptoms in own_symptoms])
    causes = [_cause(repair, *each) for each in zip(repair.mistakes, own_symptoms, shares, strict=True)]
    causes = [replace(each, parts=findings[0].parts) for each in causes]
    notes = {
        each.code: _note(each, repair, own_symptoms)
        for each in reversed(merge_findings(cured))
        if all(each.code != cause.code for cause in causes)
    }
    return (*causes, *reversed(notes.values()), *(_off_its_line(each, "bad-launch") for each in rest))


def _off_its_line(found: Finding, *other_codes: str) -> Finding:
    """Returns a symptom that no edit explains as one that only showed on its line, which may well be innocent."""
    if found.code not in (*_SHOW_ELSEWHERE, *other_codes) or found.severity == "note" or not found.line:
        return found
    return replace(found, file=None, line=None, columns=None, seen_at=_place_of(found))


def _without_hidden_runs(evidence: CodeEvidence) -> CodeEvidence:
    """Returns evidence in which each hidden input went as the public one did, so that nothing can be learnt of it."""
    demos = (replace(demo, runs=evidence.main, closer_look=None) if demo.hidden else demo for demo in evidence.demos)
    return replace(evidence, demos=tuple(demos))


def _gone(before: Findings, after: Findings) -> list[Finding]:
    """Returns the symptoms that an edit cures. One that only moves to another line is not cured."""
    remaining = {(each.code, each.title) for each in (*after, finding("product.hidden", "error"))}
    gone = {_identity(each) for each in before if _is_symptom(each) and (each.code, each.title) not in remaining}
    return [each for each in before if _identity(each) in gone]


def _with_cost_shared(findings: list[Finding], mistakes: int) -> tuple[list[Finding], list[Cost]]:
    """Takes from the costliest symptom a share for each mistake that was found. One share stays for any others."""
    symptoms = [each for each in merge_findings(findings) if _is_symptom(each) and each.costs]
    costliest = min(symptoms, key=lambda each: bool(_off_its_line(each).line), default=None)  # unexplained, if any is
    kept, taken = [], []
    for found in findings:
        if costliest and _identity(found) == _identity(costliest):
            stays = tuple(Cost(cost.criterion, rounded(cost.points / (mistakes + 1))) for cost in found.costs)
            taken += [Cost(a.criterion, a.points - b.points) for a, b in zip(found.costs, stays, strict=True)]
            found = replace(found, costs=stays)
        kept.append(found)
    return kept, taken


def _shares(costs: list[Cost], alone: list[list[Cost]]) -> list[list[Cost]]:
    """Shares out each criterion's loss among the mistakes, in proportion to what each would cost there by itself."""
    shares: list[list[Cost]] = [[] for _ in alone]
    for criterion in dict.fromkeys(cost.criterion for cost in costs):
        left, *weights = (sum(cost.points for cost in each if cost.criterion == criterion) for each in (costs, *alone))
        weights = weights if any(weights) else [1] * len(alone)
        for number, weight in enumerate(weights):
            if weight:
                shares[number].append(Cost(criterion, points := rounded(left * weight / sum(weights[number:]))))
                left -= points
    return shares


def _cause(repair: Repair, mistake: Mistake, symptoms: Findings, costs: list[Cost]) -> Finding:
    """Returns the finding on a mistake. While another hides its symptoms, it says what mending it puts right."""
    first = symptoms[0] if symptoms else finding("repair.hidden", "error")
    if first.code == "wrong-result":  # perhaps only under our launch, while theirs has a plainer fault
        first = next((each for each in symptoms if any(cost.criterion == "demo" for cost in each.costs)), first)
    # The costliest symptom may have shown on no one line.
    placed = (each for each in symptoms if each.code not in _OF_THE_WHOLE_PRODUCT)
    shown = next((place for each in placed if (place := _place_of(each) or each.seen_at)), None)
    seen_at = None if shown == mistake.place else shown
    questions = (sentence(f"repair.{kind}") for kind in dict.fromkeys(mistake.kinds))
    return replace(
        _moved(first, mistake),
        severity="error" if costs else "warning",
        title=sentence("repair.title", repair=repair, mistake=mistake, symptom=first.title),
        message=sentence("repair.message", repair=repair, mistake=mistake, symptom=first.message),
        seen_at=seen_at,
        hint=first.hint if _explains_itself(first, mistake) else " ".join(questions),
        costs=tuple(costs),
        related=mistake.other_places[:_MOST_RELATED],
    )


def _note(symptom: Finding, repair: Repair, own_symptoms: list[Findings]) -> Finding:
    """Returns a symptom as a note on the line of the mistake that has it, or else of the first."""
    has_it = [any(each.code == symptom.code for each in symptoms) for symptoms in own_symptoms]
    moved = _moved(symptom, repair.mistakes[has_it.index(max(has_it))])
    return replace(moved, severity="note", title=sentence("repair.also", title=symptom.title), hint="", costs=())


def _with_typo_marked(findings: Findings, typos: tuple[Mistake, ...]) -> Findings:
    """Moves the first compile error to the first typo, and makes notes of the errors that only follow from it.

    A compiler often notices a missing `;` only on the next line.
    """
    typo = typos[0]
    errors = [each for each in findings if each.code == "compile-error" and each.file == typo.place.file]
    first = min(errors, key=lambda each: each.line or 0, default=None)

    def marked(found: Finding) -> Finding:
        if first and _identity(found) == _identity(first):
            hint = sentence("repair.character") if "character" in typo.kinds else found.hint
            return replace(_moved(found, typo), hint=hint, related=typo.other_places[:_MOST_RELATED])
        if found in errors and len(typos) == 1 and not found.costs:
            return replace(found, severity="note", title=sentence("repair.also", title=found.title), hint="")
        return found

    return tuple(map(marked, findings))


def _is_symptom(found: Finding) -> bool:
    """Speed and a GPU's verdict are not measured on the edited code, so nothing says that the edit cures them."""
    return found.code != "slow" and (
        found.severity == "error" or (found.severity == "warning" and (found.line or found.seen_at) is not None)
    )


def _explains_itself(symptom: Finding, mistake: Mistake) -> bool:
    shown_at = _place_of(symptom) or symptom.seen_at
    is_plainer = symptom.code in _SELF_EXPLAINING and "direction" not in mistake.kinds
    return is_plainer and bool(symptom.hint) and shown_at == mistake.place


def _moved(found: Finding, mistake: Mistake) -> Finding:
    seen_at = _place_of(found) or found.seen_at
    return replace(
        found,
        file=mistake.place.file,
        line=mistake.place.line,
        columns=mistake.columns,
        seen_at=None if seen_at == mistake.place else seen_at,
    )


def _place_of(found: Finding) -> Place | None:
    return Place(found.file, found.line) if found.file and found.line else None


def _identity(found: Finding) -> tuple[object, ...]:
    return found.code, found.title, found.file, found.line
