"""The student's page: chooses what it shows and what starts unfolded, and keeps it small whatever the upload holds."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from grader.reports.phrases import clipped, criterion_titles, part_titles, worst_first
from grader.reports.pictures import RunFigures, figures_of
from grader.reports.rendering import inline, render
from grader.reports.shortfall import Shortfall, headline, shortfall_of
from grader.reports.source import Listing, excerpts, whole_files
from grader.reports.speed import estimate_views
from grader.reports.traced_cell import TracedCellFigure, traced_cell_figure
from grader.result import Answer, Finding, PartDetails, Pictures, Result, TracedCell

MOST_BYTES = 290_000
LONGEST_QUOTE = 1000

# A panel starts unfolded for a student who has one of its findings, or (see evidence.html) who went wrong in it.
PANEL_EXPLAINS = {
    "writers": {"threads-unused", "unwritten-output", "uncoalesced"},
    "loads": {"no-reuse", "missing-terms"},
    "timeline": {"no-launch", "missing-copy", "bad-copy", "missing-sync", "bad-free", "leak"},
    "sweep": {"size-dependent"},
    "output": {"crash"},
    "files": {"bad-upload", "missing-file"},
}


class PageLimits(Struct, frozen=True):
    """How much of each thing a page may show."""

    findings: int
    rows: int  # of a list that the upload can make long
    characters: int  # of one text
    source: int  # characters of markup, for all the whole files


# The first serves every ordinary upload. The others are tried in turn while the page is too large.
PAGE_LIMITS = (
    PageLimits(40, 120, 6000, 110_000),
    PageLimits(20, 60, 1500, 50_000),
    PageLimits(10, 20, 400, 15_000),
    PageLimits(3, 3, 100, 3000),
)


class FindingView(Struct, frozen=True):
    """A finding, with all that its panel shows."""

    finding: Finding
    listings: list[Listing]
    parts: list[str] = []  # the titles of the graded parts that it was found in
    lost: float = 0
    open: float = 0  # points that it would cost, in criteria that await a person


class EvidenceView(Struct, frozen=True):
    """What was seen when one graded part ran."""

    part: PartDetails
    figures: RunFigures | None
    traced_cell: TracedCellFigure | None
    unfolded: set[str]  # keys of PANEL_EXPLAINS


class AnswerSpan(Struct, frozen=True):
    """A stretch of a written answer."""

    text: str
    is_quoted: bool = False  # the mark rests on these words


def student_page(result: Result, template: str = "student.html") -> str:
    """Returns the student's report. By default it is one self-contained page, with no script."""
    page = _page(result, template, PAGE_LIMITS[0])
    for limits in PAGE_LIMITS[1:]:
        if len(page.encode()) <= MOST_BYTES:
            break
        page = _page(_shortened(result, limits.characters), template, limits)
    return page


def run_findings_html(findings: Sequence[Finding], sources: Mapping[str, str]) -> str:
    """Returns the findings of a run as the report shows them. A run is not graded, so they have no costs."""
    limits = PAGE_LIMITS[0]
    views = [FindingView(finding, excerpts(finding, sources)) for finding in worst_first(findings)[: limits.findings]]
    return render(
        "findings.html", findings=views, finding_count=len(findings), limits=limits, id_prefix="run-", is_final=False
    )


def _page(result: Result, template: str, limits: PageLimits) -> str:
    findings = worst_first(result.findings)[: limits.findings]
    shortfall = shortfall_of(result)
    parts = result.parts or (PartDetails("", "", result.details, result.measured),)
    has_mend_penalty = any(line.id == "fix" for line in result.adjustments)  # so a mended fault was not free
    return render(
        template,
        style=inline("base.css", "student.css"),
        result=result,
        limits=limits,
        shortened=limits != PAGE_LIMITS[0],
        shortfall=shortfall,
        headline=headline(shortfall, result),
        titles=criterion_titles(result),
        findings=[_finding_view(finding, result, shortfall) for finding in findings],
        finding_count=len(result.findings),
        id_prefix="",
        can_step=template == "report.html",  # which only `serve` shows
        in_review={id for id, criterion in result.criteria.items() if criterion.status == "review"},
        is_final=result.status == "graded" and not result.self_check and not has_mend_penalty,
        number_of=lambda finding: findings.index(finding) + 1 if finding in findings else None,
        answers=[(c, _answer_spans(c.answer, limits.characters)) for c in result.criteria.values() if c.answer],
        evidence=[_evidence_view(part, findings) for part in parts],
        estimates=estimate_views(result),
        listings=whole_files(result.details, findings, limits.source),
        unfolded=_helpful_panels(findings),
    )


def _finding_view(finding: Finding, result: Result, shortfall: Shortfall) -> FindingView:
    return FindingView(
        finding,
        excerpts(finding, result.details.sources),
        part_titles(finding, result),
        lost=sum(loss.points for loss in shortfall.lost if loss.finding is finding),
        open=sum(loss.points for loss in shortfall.open if loss.finding is finding),
    )


def _evidence_view(part: PartDetails, findings: Sequence[Finding]) -> EvidenceView:
    pictures, cell = part.details.pictures, part.details.traced_cell
    own_findings = [finding for finding in findings if not finding.parts or part.id in finding.parts]
    return EvidenceView(
        part,
        figures_of(pictures) if pictures else None,
        traced_cell_figure(cell) if cell else None,
        _helpful_panels(own_findings),
    )


def _helpful_panels(findings: Sequence[Finding]) -> set[str]:
    codes = {finding.code for finding in findings}
    return {panel for panel, explained in PANEL_EXPLAINS.items() if codes & explained}


def _answer_spans(answer: Answer, characters: int) -> list[AnswerSpan]:
    """Splits an answer around the words that its mark rests on, and cuts long text away from those."""
    rest, spans = answer.words.strip(), []
    for quote in answer.quote[:LONGEST_QUOTE].split(" ... "):
        # A quote may have been tidied onto one line.
        if quote.strip() and (match := re.search(r"\s+".join(map(re.escape, quote.split())), rest)):
            spans.append(AnswerSpan(_ending(rest[: match.start()], characters // 2)))
            spans.append(AnswerSpan(clipped(match[0], characters), is_quoted=True))
            rest = rest[match.end() :]
    return [*spans, AnswerSpan(clipped(rest, characters // 2 if spans else characters))]


def _ending(text: str, characters: int) -> str:
    cut = len(text) - characters
    return f"[{cut:,} characters cut] {text[cut:]}" if cut > 0 else text


def _shortened(value: Any, characters: int) -> Any:
    """Returns a copy with every text clipped, except the sources and pictures, which have limits of their own."""
    if isinstance(value, str):
        return clipped(value, characters)
    if isinstance(value, tuple):
        return tuple(_shortened(member, characters) for member in value)
    if isinstance(value, dict):
        return {clipped(name, characters): text for name, text in value.items()}
    if isinstance(value, Struct) and not isinstance(value, Pictures | TracedCell):
        return type(value)(**{name: _shortened(field, characters) for name, field in asdict(value).items()})
    return value
