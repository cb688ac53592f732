"""Picks what a reviewer needs to see of an item. The terminal and the browser both show this."""

import re
from collections.abc import Sequence

from grader.result import Answer, Finding, Result
from grader.review.mending import unified_diff
from grader.review.state import Case

_QUOTE_SEPARATOR = " ... "  # between the parts of `Answer.quote`
_UPLOAD_CODES = ("bad-upload", "missing-file")


def marked_words(answer: Answer) -> list[tuple[str, bool]]:
    """Splits an answer into runs of text, each with whether the mark rests on it."""
    runs, rest = [], answer.words
    for part in filter(str.strip, answer.quote.split(_QUOTE_SEPARATOR)):
        pattern = r"\s*".join(map(re.escape, part.split()))
        if match := re.search(rf"(?<!\w){pattern}(?!\w)", rest) or re.search(pattern, rest):
            runs += [(rest[: match.start()], False), (match[0], True)]
            rest = rest[match.end() :]
    return [run for run in (*runs, (rest, False)) if run[0]]


def code_findings(result: Result) -> list[Finding]:
    """Returns the errors and then the warnings about the code or the upload."""
    findings = [found for found in result.findings if found.severity != "note" and not found.code.endswith("-answer")]
    if has_nothing_to_grade(result):  # the others are then about our own starter
        findings = [found for found in findings if found.code in _UPLOAD_CODES]
    return sorted(findings, key=lambda found: found.severity != "error")


def version_diff(result: Result, version: Result) -> str:
    """Returns how a rival version of the code differs from the one that is graded now."""
    return unified_diff(result.details.sources, version.details.sources)


def reasons(cases: Sequence[Case]) -> list[str]:
    """Returns each different reason that the grader gave."""
    return list(dict.fromkeys(case.criterion.reason for case in cases if case.criterion.reason))


def has_nothing_to_grade(result: Result) -> bool:
    """Returns whether the upload could not be opened, or holds none of the code."""
    code = [criterion for criterion in result.criteria.values() if not criterion.answer]
    if any(criterion.decision.automatic_score if criterion.decision else criterion.score for criterion in code):
        return False
    return any(found.code in _UPLOAD_CODES and found.severity == "error" for found in result.findings)


def is_about_code(cases: Sequence[Case]) -> bool:
    """Returns whether any of the cases is a criterion of the code."""
    return any(case.criterion.answer is None for case in cases)
