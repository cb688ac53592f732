"""What the reviewer sees. All of it passes through `say`, so no student's text can steer the terminal."""

import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from grader.result import Answer, Criterion, Finding, Result
from grader.review.ledger import Case
from grader.text import escape_control_characters

_MOST_LINES = 25
_MOST_CHARACTERS = 2500
_MOST_WORDINGS = 4
_MOST_FINDINGS = 4


@cache
def _console() -> Console:
    return Console(highlight=False)


def say(text: str = "", style: str = "", indent: int = 0, marked: str = "") -> None:
    shown = Text(escape_control_characters(text), style)
    if marked:
        shown.highlight_words([escape_control_characters(marked)], "reverse")
    _console().print(Padding.indent(shown, indent) if indent else shown, soft_wrap=not indent)


def ask(prompt: str) -> str:
    """Raises EOFError at the end of the input."""
    if sys.stdin.isatty():
        import readline  # noqa: F401  (gives `input` its line editing)
    typed = input(escape_control_characters(prompt))
    if not sys.stdin.isatty():
        print()
    return typed.encode(errors="replace").decode().strip()


def show(cases: Sequence[Case], position: str, root: Path, in_full: bool = False) -> None:
    result, criterion = cases[0].result, cases[0].criterion
    names = [case.student + (f" ({case.result.student_name})" if case.result.student_name else "") for case in cases]
    say()
    _console().rule(
        Text(escape_control_characters(f"{position}  {criterion.id}: {criterion.title}".strip(": "))), align="left"
    )
    _field("Student" if len(cases) == 1 else f"{len(cases)} students, with equal answers", ", ".join(names))
    if criterion.answer:
        _answers([case.criterion.answer for case in cases if case.criterion.answer], root / result.student, in_full)
    else:
        _code(result, criterion, in_full)
    _field("Why it is open" if criterion.status == "review" else "The grader's reason", criterion.reason)
    if decision := criterion.decision:
        by = f" by {decision.by}" if decision.by else ""
        _field("For an earlier upload" if decision.stale else "Decided", f"{decision.score:g}{by}  {decision.comment}")
    say(f"Report: {root / result.student / 'report.html'}", "dim")


def _answers(answers: Sequence[Answer], folder: Path, in_full: bool) -> None:
    first = answers[0]
    _field("Question", first.question)
    wordings = list({answer.words: answer for answer in answers}.values())
    for answer in wordings if in_full else wordings[:_MOST_WORDINGS]:
        say(f"Answer, in {answer.file}" if answer.file else "Answer", "bold")
        say(_clipped(answer.words, in_full) or "(none found)", "cyan", indent=2, marked=answer.quote)
    if not in_full and len(wordings) > _MOST_WORDINGS:
        say(f"[{len(wordings) - _MOST_WORDINGS} more wordings; v shows them]", "dim", indent=2)
    for name in first.unreadable:
        say(f"Could not be read; open {folder / 'upload' / name}", "yellow")
    _field("Key", first.key)


def _code(result: Result, criterion: Criterion, in_full: bool) -> None:
    for item in criterion.items:
        say(f"{item.score:g}/{item.max_score:g} {item.title}" + (f": {item.note}" if item.note else ""), indent=2)
    show_findings(result, in_full)
    for name, text in result.details.sources.items() if in_full else ():
        say(name, "bold")
        say("\n".join(f"{number:>5} | {line}" for number, line in enumerate(text.split("\n"), 1)))


def show_findings(result: Result, in_full: bool = False) -> None:
    about_code = [f for f in result.findings if f.severity != "note" and not f.code.endswith("-answer")]
    about_code.sort(key=lambda finding: finding.severity != "error")
    for finding in about_code if in_full else about_code[:_MOST_FINDINGS]:
        _finding(finding, result, in_full)


def _finding(finding: Finding, result: Result, in_full: bool) -> None:
    place = ":".join(str(part) for part in (finding.file, finding.line) if part)
    say(
        f"{place + ': ' if place else ''}{finding.title or finding.code}",
        "red" if finding.severity == "error" else "yellow",
    )
    lines = result.details.sources.get(finding.file or "", "").split("\n")
    if finding.line and finding.line <= len(lines):
        for number in range(max(1, finding.line - 1), finding.line + 1):
            say(f"{number:>5} | {lines[number - 1][:200]}", "cyan")
    say(finding.message, indent=2)
    if finding.detail and (in_full or not finding.line):
        say(_clipped(finding.detail, in_full), "dim", indent=2)


def _field(label: str, text: str) -> None:
    if text:
        say(label, "bold")
        say(text, indent=2)


def _clipped(text: str, in_full: bool) -> str:
    start = "\n".join(text[:_MOST_CHARACTERS].split("\n")[:_MOST_LINES])
    return text if in_full or start == text else f"{start}\n[there is more; v shows it all]"
