"""Prints findings and results for `check` and `run`, in the manner of a compiler's messages."""

import sys
from collections.abc import Iterable, Mapping, Sequence

from grader.notebook_cells import cell_at, shown_name
from grader.records import Place
from grader.reports.console import BOLD, CYAN, DIM, GREEN, PLAIN, RED, YELLOW, Console
from grader.reports.phrases import clipped, counted, criterion_titles, part_titles, points, title_of, worst_first
from grader.reports.shortfall import Loss, headline, shortfall_of
from grader.reports.speed import print_estimates
from grader.reports.traced_cell import traced_cell_sentence
from grader.result import Answer, Criterion, Finding, KernelOutput, Result

LINE_CHARACTERS = 200
DETAIL_LINES = 20
RELATED_LINES = 4
PRINTED_LINES = 40

_SEVERITY_STYLES = {"error": RED, "warning": YELLOW, "note": CYAN}
_STATUSES = {
    "passed": ("ok", GREEN),
    "partial": ("partly", YELLOW),
    "failed": ("lost", RED),
    "review": ("review", CYAN),
}


def print_findings(findings: Iterable[Finding], sources: Mapping[str, str]) -> None:
    """Prints findings to stderr, which keeps them apart from what the student's program printed."""
    console = Console(sys.stderr)
    for finding in worst_first(findings):
        console.line()
        _print_finding(console, finding, sources)


def print_result(result: Result) -> None:
    """Prints the findings, the points, the written answers and, last, the score with what it lacks."""
    console, titles = Console(sys.stdout), criterion_titles(result)
    for finding in worst_first(result.findings):
        _print_finding(console, finding, result.details.sources)
        if parts := part_titles(finding, result):
            console.paragraph(f"In: {', '.join(parts)}", style=DIM)
        _print_costs(console, finding, result, titles)
        console.line()
    for suffix, details in [("", result.details), *((f" ({part.title})", part.details) for part in result.parts)]:
        if details.traced_cell:
            console.line((f"One wrong cell, traced{suffix}", BOLD))
            console.paragraph(traced_cell_sentence(details.traced_cell))
            console.line()
        if details.kernel_output:
            _print_kernel_output(console, details.kernel_output, suffix)
    print_estimates(console, result)
    marked = [criterion for criterion in result.criteria.values() if criterion.status != "not_run"]
    if marked and result.score is not None:
        _print_points(console, result, marked, titles)
    answered = [(criterion, criterion.answer) for criterion in result.criteria.values() if criterion.answer]
    if answered:
        console.line(("Written answers", BOLD), (" (found here, marked when you submit)" * result.self_check, PLAIN))
        for criterion, answer in answered:
            _print_answer(console, criterion, answer)
        console.line()
    _print_score(console, result)


def _print_finding(console: Console, finding: Finding, sources: Mapping[str, str]) -> None:
    where = f"{_as_a_compiler_says(finding.file, finding.line)}: " if finding.file else ""
    console.line(
        (clipped(where, LINE_CHARACTERS), BOLD),
        (f"{finding.severity}: ", _SEVERITY_STYLES[finding.severity]),
        (clipped(title_of(finding), LINE_CHARACTERS), BOLD),
    )
    if finding.file and finding.line:
        _print_source_line(console, Place(finding.file, finding.line), sources, finding.columns)
    console.paragraph(finding.message)
    others = [("It showed at", finding.seen_at)] if finding.seen_at else []
    others += [("See also", place) for place in finding.related[:RELATED_LINES] if place != finding.seen_at]
    for label, place in others:
        console.line((f"  {label} {clipped(shown_name(place.file, place.line), LINE_CHARACTERS)}", DIM))
        _print_source_line(console, place, sources)
    if finding.detail.strip() != f"{where}{finding.severity}: {finding.title}":  # a compiler's one line
        _print_detail(console, finding.detail)
    if finding.hint:
        console.paragraph(f"Hint: {finding.hint}")


def _as_a_compiler_says(file: str, line: int | None) -> str:
    """Returns FILE:LINE, which scripts and editors read. A notebook's cell is `lab.ipynb:cell-3`."""
    name = f"{cell.notebook}:cell-{cell.number}" if (cell := cell_at(file)) else file
    return f"{name}:{line}" if line else name


def _print_source_line(
    console: Console, place: Place, sources: Mapping[str, str], columns: tuple[int, int] | None = None
) -> None:
    """Prints a line of source without its indentation, and carets under the slice `columns`."""
    lines = sources.get(place.file, "").split("\n")
    if place.file not in sources or not 1 <= place.line <= len(lines):
        return
    line = lines[place.line - 1].replace("\t", " ")
    console.line((f"{place.line:>6} | ", DIM), (clipped(line.strip(), LINE_CHARACTERS), PLAIN))
    if columns and columns[1] <= LINE_CHARACTERS:
        before, token = console.printable(line[: columns[0]].lstrip()), console.printable(line[slice(*columns)])
        console.line((f"{'':>6} | ", DIM), (" " * len(before) + "^" * max(len(token), 1), RED))


def _print_detail(console: Console, detail: str) -> None:
    lines = detail.rstrip().split("\n") if detail else []
    for line in lines[:DETAIL_LINES]:
        console.line((f"    {clipped(line, LINE_CHARACTERS)}", DIM))
    if len(lines) > DETAIL_LINES:
        console.line((f"    [{counted(len(lines) - DETAIL_LINES, 'more line')} cut]", DIM))


def _print_costs(console: Console, finding: Finding, result: Result, titles: Mapping[str, str]) -> None:
    in_review = {id for id, criterion in result.criteria.items() if criterion.status == "review"}
    for label, is_open in (("Cost", False), ("Awaits a person", True)):
        costs = [cost for cost in finding.costs if (cost.criterion in in_review) == is_open]
        words = [f"{counted(cost.points, 'point')} ({titles.get(cost.criterion, cost.criterion)})" for cost in costs]
        if words:
            console.paragraph(f"{label}: {', '.join(words)}", style=DIM)


def _print_kernel_output(console: Console, output: KernelOutput, suffix: str) -> None:
    """Each line has a bar before it, so that none can pass for ours."""
    launch = "" if output.own_launch else ", with the standard launch"
    where = f" (on a public input of {' x '.join(map(str, output.shape))}{launch})"
    console.line((f"What your kernel printed{suffix}", BOLD), (where, PLAIN))
    lines = output.text.removesuffix("\n").split("\n")
    for line in lines[:PRINTED_LINES]:
        console.line(("  | ", DIM), (clipped(line, LINE_CHARACTERS), PLAIN))
    if output.is_cut or len(lines) > PRINTED_LINES:
        console.line(("  [The rest is cut. To see less, print from one thread only.]", DIM))
    console.line()


def _print_points(console: Console, result: Result, criteria: Sequence[Criterion], titles: Mapping[str, str]) -> None:
    console.line(("Points", BOLD))
    indent = " " * 22
    for criterion in criteria:
        word, style = _STATUSES[criterion.status]
        out_of = f"{points(criterion.score):>5} / {points(criterion.max_score):<3}"
        console.line((f"  {word:<7}", style), (f"{out_of}  {titles[criterion.id]}", PLAIN))
        if criterion.status != "passed":
            for text in (criterion.reason, *_lost_items(criterion)):
                console.paragraph(text, indent, DIM)
    for line in result.adjustments:
        console.line((f"{points(line.points):>14}{'':8}{line.title}", PLAIN))
        console.paragraph(line.reason, indent, DIM)
    console.line()


def _lost_items(criterion: Criterion) -> list[str]:
    """Returns a line for each item that lost points, or a single line if one cause lost them all."""
    lost = [item for item in criterion.items if item.score < item.max_score]
    if len(lost) > 1 and not criterion.score and len({item.note for item in lost}) == 1 and lost[0].note:
        return [f"Every item: {lost[0].note}"]
    return [f"-{points(item.max_score - item.score)} {item.title}{item.note and ': '}{item.note}" for item in lost]


def _print_answer(console: Console, criterion: Criterion, answer: Answer) -> None:
    title = criterion.title or criterion.id
    if answer.words:
        style = GREEN if answer.value and not answer.in_prose else YELLOW
        state = "incomplete" if answer.is_incomplete else "found"
        console.line((f"  {state:<11}", style), (title, PLAIN), (f" (in {answer.file})" if answer.file else "", DIM))
        console.paragraph(answer.words, "    > ")
    elif answer.unreadable:
        console.line((f"  {'unread':<11}", YELLOW), (title, PLAIN))
        console.paragraph(f"A person will look for it in {', '.join(answer.unreadable)}.", "    ")
    else:
        console.line((f"  {'no answer':<11}", RED), (title, PLAIN))
    if criterion.status == "not_run" and answer.words:  # its reason then reads the answer back
        console.paragraph(criterion.reason, "    ")


def _print_score(console: Console, result: Result) -> None:
    if result.score is None:
        console.paragraph("No score: the grader itself failed. That is not your mistake, and not a zero.", "", RED)
        return
    shortfall = shortfall_of(result)
    if shortfall.lost or shortfall.open:
        console.line((headline(shortfall, result), BOLD))
        for loss in shortfall.lost:
            _print_loss(console, f"{-loss.points:+g}", RED, loss)
        for loss in shortfall.open:
            _print_loss(console, f"{loss.points:g}?", CYAN, loss)
    if result.max_score:
        label = "Code score" if result.self_check else "Score"
        provisional = " (provisional: a person will review it)" if result.status == "review" else ""
        console.line((f"{label}: {points(result.score)} / {points(result.max_score)}", BOLD), (provisional, PLAIN))


def _print_loss(console: Console, amount: str, style: str, loss: Loss) -> None:
    found = loss.finding
    where = f" ({shown_name(found.file, found.line)})" if found and found.file and found.line else ""
    console.line((f"{amount:>7}  ", style), (clipped(loss.title + where, LINE_CHARACTERS), PLAIN))
