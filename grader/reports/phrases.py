"""Formats numbers and short texts, and orders findings, in the same way for the pages and the terminal."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise

from grader.result import SEVERITIES, Criterion, Finding, Result

_ABOUT_THE_UPLOAD = ("bad-upload", "missing-file")
_MOST_RANGES = 4
# "They" takes the same verbs as "you". What stands in quotation marks is the student's own.
_THIRD_PERSON = {"you": "they", "your": "their", "yours": "theirs", "yourself": "themselves"}
_SECOND_PERSON = re.compile(r'"[^"]*"|“[^”]*”|\b([Yy]ou(?:rs?|rself)?)\b(?![_./-]\w)')


def points(value: float) -> str:
    """Returns points to at most two decimals, with no trailing zeros."""
    return f"{round(value, 2) + 0:.10g}"  # adding 0 turns -0.0 into 0.0


def figures(value: float) -> str:
    """Returns a number to three significant figures: "0.263", "8,570"."""
    return f"{float(f'{value:.3g}'):,.10g}"


def counted(count: float, noun: str) -> str:
    """Returns a count with its noun: "1 point", "2.5 points"."""
    return f"{round(count, 2):,.10g} {noun}{'' if count == 1 else 's'}"


def joined(words: Sequence[str]) -> str:
    """Returns a list as prose: "a", "a and b", "a, b and c"."""
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def numbered(noun: str, numbers: Iterable[int]) -> str:
    """Returns numbers as prose, with neighbours run together: "row 3", "rows 0 to 14 and 20"."""
    ordered = sorted(set(numbers))
    if len(ordered) > _MOST_RANGES and (step := ordered[1] - ordered[0]) > 1 and _is_evenly_spaced(ordered):
        return f"{noun}s {ordered[0]} to {ordered[-1]} (in steps of {step})"
    runs = [[number for _, number in run] for _, run in groupby(enumerate(ordered), lambda pair: pair[1] - pair[0])]
    words = [f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]) for run in runs[:_MOST_RANGES]]
    if rest := sum(map(len, runs[_MOST_RANGES:])):
        words.append(f"{rest} more")
    return f"{noun}{'s' if len(ordered) > 1 else ''} {joined(words)}"


def _is_evenly_spaced(ordered: Sequence[int]) -> bool:
    return len({later - earlier for earlier, later in pairwise(ordered)}) == 1


def clipped(text: str, characters: int) -> str:
    """Returns the start of a text, and says how much of it was cut."""
    if len(text) <= characters:
        return text
    return f"{text[:characters]} [{counted(len(text) - characters, 'more character')} cut]"


def capitalised(title: str) -> str:
    """Capitalises a title, unless it starts with a name from the code, such as cudaFree or matrixmul.cu."""
    first_word = title.partition(" ")[0]
    return title[0].upper() + title[1:] if first_word.isalpha() and first_word.islower() else title


def for_staff(text: str) -> str:
    """Returns a sentence that was written to a student as one about them."""

    def turned(match: re.Match[str]) -> str:
        word = _THIRD_PERSON[match[1].lower()] if match[1] else match[0]
        return word.capitalize() if match[0][0] == "Y" else word

    return _SECOND_PERSON.sub(turned, text)


def cost_of(finding: Finding) -> float:
    """Returns the points that a finding cost, over all criteria."""
    return sum(cost.points for cost in finding.costs)


def title_of(finding: Finding) -> str:
    """Returns a finding's title, or its code as words if it has none."""
    return finding.title or finding.code.replace("-", " ")


def is_wrong_value(criterion: Criterion) -> bool:
    """Returns whether a written answer gave a value that is not the key, and has not been given full marks since."""
    automatic = criterion.decision.automatic_score if criterion.decision else criterion.score
    return bool(criterion.answer and criterion.answer.value) and max(automatic, criterion.score) < criterion.max_score


def criterion_titles(result: Result) -> dict[str, str]:
    """Returns each criterion's title by its id. Graded parts share titles, so the part's own is put before them."""
    prefixes = {part.id: f"{part.title or part.id}: " for part in result.parts}
    return {
        criterion.id: prefixes.get(section.id, "") + (criterion.title or criterion.id)
        for section in result.sections
        for criterion in section.criteria
    }


def part_titles(finding: Finding, result: Result) -> list[str]:
    """Returns the titles of the graded parts that a finding was found in."""
    return [part.title or part.id for part in result.parts if part.id in finding.parts]


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    """Sorts findings by severity, then by cost. An error in the upload itself leads, as others may follow from it."""

    def rank(finding: Finding) -> tuple[int, bool, float]:
        leads = finding.severity == "error" and finding.code in _ABOUT_THE_UPLOAD
        return SEVERITIES.index(finding.severity), not leads, -cost_of(finding)

    return sorted(findings, key=rank)
