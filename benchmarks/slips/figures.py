"""Holds the errors of each case against its slips, and prints the figures."""

from collections.abc import Sequence
from statistics import mean, median
from typing import NamedTuple

from benchmarks.slips.maker import Case
from benchmarks.slips.verdicts import Verdict
from grader.result import Finding


class Hits(NamedTuple):
    """How the lines of a case's errors compare with its slips. An error with no line is neither true nor innocent."""

    exact: bool  # every slipped line has an error, and no other line has
    any_true: bool
    innocent: bool  # an error is on a line with no slip
    first_true: bool  # the first error is on a slipped line


def hits_of(case: Case, findings: Sequence[Finding]) -> Hits:
    """Compares the findings of a case with its slips."""
    slip_at = {(slip.file, line): number for number, slip in enumerate(case.slips) for line in slip.lines}
    errors = [(each.file or "", each.line or 0) for each in findings if each.severity == "error"]
    named = {slip_at[place] for place in errors if place in slip_at}
    innocent = any(line and (file, line) not in slip_at for file, line in errors)
    first_true = bool(errors) and errors[0] in slip_at
    return Hits(len(named) == len(case.slips) and not innocent, bool(named), innocent, first_true)


def print_figures(verdicts: Sequence[Verdict]) -> None:
    """Prints the figures for each group of wrong cases, and then every wrong case that got full marks."""
    built, wrong = [each for each in verdicts if each.compiles], [each for each in verdicts if each.is_wrong]
    print(f"{len(verdicts)} cases, of which {len(built)} compile and {sum(v.loses_points for v in built)} lose points")
    if on_gpu := {what: count for what in ("wrong", "right") if (count := sum(v.on_gpu == what for v in built))}:
        print("On the GPU:", on_gpu)
    titles = ("all, no other", "at least one", "an innocent", "first is true")
    print(f"{'':14} wrong", *(f"{title:>14}" for title in titles), " extra CPU seconds")
    for name in ("known", "foreign", "all"):
        if group := [each for each in wrong if name in (_group(each.case), "all")]:
            seconds = [each.search_seconds for each in group]
            shares = _shares([hits_of(each.case, each.findings) for each in group])
            print(
                f"{name:14} {shares}  mean {mean(seconds):.2f}, median {median(seconds):.2f}, most {max(seconds):.1f}"
            )
    if wrong:
        print("all, no search", _shares([hits_of(each.case, each.findings_without_search) for each in wrong]))
    for each in wrong:
        if not each.loses_points:
            print(f"Full marks: {each.case.rubric}/{each.case.solution}:", *(slip.now for slip in each.case.slips))


def print_case(number: int, verdict: Verdict) -> None:
    """Prints one case's slips, its errors and the edit that was found."""
    case = verdict.case
    print(f"Case {number}: {case.rubric}/{case.solution}, {verdict.search_seconds} s")
    for slip in case.slips:
        print(f"  slip  {slip.file}:{median(slip.lines)} ({slip.kind})\n    - {slip.was}\n    + {slip.now}")
    for found in (each for each in verdict.findings if each.severity == "error"):
        print(f"  error {found.file}:{found.line} ({found.code}) {found.title}")
    print(verdict.edit or "  no edit", end="\n\n")


def _group(case: Case) -> str:
    return "known" if all(slip.group == "known" for slip in case.slips) else "foreign"


def _shares(hits: list[Hits]) -> str:
    counts = map(sum, zip(*hits, strict=True))
    return " ".join([f"{len(hits):5}", *(f"{count:6} {count / len(hits):7.1%}" for count in counts)])
