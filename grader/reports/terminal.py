"""What `check` and `run` print."""

import os
import sys
import textwrap
from collections.abc import Iterable, Mapping
from typing import TextIO

from grader.records import Place
from grader.reports.phrases import clipped, counted, points, title_of, worst_first
from grader.result import Answer, Criterion, Finding, Result
from grader.text import escape_control_characters

WIDEST = 100
NARROWEST = 40
LINE_CHARACTERS = 200
TEXT_CHARACTERS = 1500
DETAIL_LINES = 20
RELATED_LINES = 4

_BOLD, _DIM, _RED, _GREEN, _YELLOW, _CYAN = "1", "2", "1;31", "1;32", "1;33", "1;36"
_SEVERITY_STYLES = {"error": _RED, "warning": _YELLOW, "note": _CYAN}
_STATUSES = {
    "passed": ("ok", _GREEN),
    "partial": ("partly", _YELLOW),
    "failed": ("lost", _RED),
    "review": ("review", _CYAN),
    "not_run": ("-", _DIM),
}


class _Screen:
    """All text passes through here, so none of a student's can steer the terminal."""

    def __init__(self, stream: TextIO) -> None:
        self.stream = stream
        is_terminal = stream.isatty()
        self.coloured = is_terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        columns = os.get_terminal_size(stream.fileno()).columns if is_terminal else 0
        self.width = max(NARROWEST, min(columns or WIDEST, WIDEST))

    def line(self, *parts: tuple[str, str]) -> None:
        """One line, never wrapped, from (text, style) pairs."""
        shown = "".join(
            self._styled(escape_control_characters(text).replace("\n", "\\n"), style) for text, style in parts
        )
        encoding = self.stream.encoding or "utf-8"
        print(shown.encode(encoding, "backslashreplace").decode(encoding), file=self.stream)

    def paragraph(self, text: str, indent: str = "  ", style: str = "") -> None:
        for written in escape_control_characters(clipped(text, TEXT_CHARACTERS)).split("\n"):
            for line in textwrap.wrap(written, self.width - len(indent), break_on_hyphens=False):
                self.line((indent + line, style))

    def _styled(self, text: str, style: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if self.coloured and style and text else text


def print_findings(findings: Iterable[Finding], sources: Mapping[str, str]) -> None:
    """To stderr, apart from what the student's program printed."""
    screen = _Screen(sys.stderr)
    for finding in worst_first(findings):
        screen.line()
        _finding(screen, finding, sources, {})


def print_result(result: Result) -> None:
    screen = _Screen(sys.stdout)
    criteria = result.criteria
    titles = {id: criterion.title or id for id, criterion in criteria.items()}
    for finding in worst_first(result.findings):
        _finding(screen, finding, result.details.sources, titles)
        screen.line()
    marked = [criterion for criterion in criteria.values() if criterion.status != "not_run"]
    if marked and result.score is not None:
        _points(screen, result, marked)
    answers = [(titles[id], criterion.answer) for id, criterion in criteria.items() if criterion.answer]
    if answers:
        screen.line(("Written answers", _BOLD), (" (found here, marked when you submit)" * result.self_check, ""))
        for title, answer in answers:
            _answer(screen, title, answer)
        screen.line()
    _verdict(screen, result)


def _finding(screen: _Screen, finding: Finding, sources: Mapping[str, str], titles: Mapping[str, str]) -> None:
    where = "".join(f"{part}:" for part in (finding.file, finding.line) if finding.file and part)
    screen.line(
        (clipped(where, LINE_CHARACTERS) + " " * bool(where), _BOLD),
        (f"{finding.severity}: ", _SEVERITY_STYLES[finding.severity]),
        (clipped(title_of(finding), LINE_CHARACTERS), _BOLD),
    )
    if finding.file and finding.line:
        _source_line(screen, Place(finding.file, finding.line), sources)
    screen.paragraph(finding.message)
    for place in finding.related[:RELATED_LINES]:
        screen.line((f"  See also {clipped(place.file, LINE_CHARACTERS)}:{place.line}", _DIM))
        _source_line(screen, place, sources)
    if finding.detail.strip() != f"{where} {finding.severity}: {finding.title}":  # a compiler's one line
        _detail(screen, finding.detail)
    if finding.hint:
        screen.paragraph(f"Hint: {finding.hint}")
    costs = [f"{counted(c.points, 'point')} ({titles.get(c.criterion, c.criterion)})" for c in finding.costs]
    if costs:
        screen.paragraph(f"Cost: {', '.join(costs)}", style=_DIM)


def _source_line(screen: _Screen, place: Place, sources: Mapping[str, str]) -> None:
    lines = sources.get(place.file, "").split("\n")
    if place.file in sources and 1 <= place.line <= len(lines):
        screen.line((f"{place.line:>6} | ", _DIM), (clipped(lines[place.line - 1].strip(), LINE_CHARACTERS), ""))


def _detail(screen: _Screen, detail: str) -> None:
    lines = detail.rstrip().split("\n") if detail else []
    for line in lines[:DETAIL_LINES]:
        screen.line((f"    {clipped(line, LINE_CHARACTERS)}", _DIM))
    if len(lines) > DETAIL_LINES:
        screen.line((f"    [{counted(len(lines) - DETAIL_LINES, 'more line')} cut]", _DIM))


def _points(screen: _Screen, result: Result, criteria: list[Criterion]) -> None:
    screen.line(("Points", _BOLD))
    indent = " " * 22
    for criterion in criteria:
        word, style = _STATUSES[criterion.status]
        screen.line((f"  {word:<7}", style), (f"{_out_of(criterion)}  {criterion.title or criterion.id}", ""))
        if criterion.status == "passed":
            continue
        screen.paragraph(criterion.reason, indent, _DIM)
        for loss in _losses(criterion):
            screen.paragraph(loss, indent, _DIM)
    for line in result.adjustments:
        screen.line((f"{points(line.points):>14}{'':8}{line.title}", ""))
        screen.paragraph(line.reason, indent, _DIM)
    screen.line()


def _losses(criterion: Criterion) -> list[str]:
    lost = [item for item in criterion.items if item.score < item.max_score]
    if len(lost) > 1 and not criterion.score and len({item.note for item in lost}) == 1 and lost[0].note:
        return [f"Every part: {lost[0].note}"]
    return [f"-{points(item.max_score - item.score)} {item.title}{item.note and ': '}{item.note}" for item in lost]


def _out_of(criterion: Criterion) -> str:
    return f"{points(criterion.score):>5} / {points(criterion.max_score):<3}"


def _answer(screen: _Screen, title: str, answer: Answer) -> None:
    if answer.words:
        screen.line((f"  {'found':<11}", _GREEN), (title, ""), (f" (in {answer.file})" if answer.file else "", _DIM))
        screen.paragraph(answer.words, "    > ")
    elif answer.unreadable:
        screen.line((f"  {'unread':<11}", _YELLOW), (title, ""))
        screen.paragraph(f"A person will look for it in {', '.join(answer.unreadable)}.", "    ")
    else:
        screen.line((f"  {'not found':<11}", _RED), (title, ""))


def _verdict(screen: _Screen, result: Result) -> None:
    if result.score is None:
        screen.paragraph("No score: the grader itself failed. That is not your mistake, and not a zero.", "", _RED)
    elif result.max_score:
        label = "Code score" if result.self_check else "Score"
        provisional = " (provisional: a person will review it)" if result.status == "review" else ""
        screen.line((f"{label}: {points(result.score)} / {points(result.max_score)}", _BOLD), (provisional, ""))
