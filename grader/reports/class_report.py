"""The class page: works out the totals and groupings that templates/pages/class.html shows."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean, median
from urllib.parse import quote

from msgspec import Struct

from grader.reports.rendering import inline, render
from grader.reports.speed import ranked
from grader.reports.summary import CriterionSummary, FindingSummary, StudentSummary
from grader.result import SEVERITIES

HISTOGRAM_BINS = 10  # below full marks, which have a bin of their own


class ClassNotes(Struct, frozen=True):
    """What the instructor should know that is in no one student's result."""

    title: str
    unclaimed: tuple[str, ...] = ()  # files of the download that are nobody's
    not_submitted: tuple[str, ...] = ()
    missing_layers: tuple[str, ...] = ()  # of the sandbox
    changes: tuple[str, ...] = ()  # since the last grading
    warnings: tuple[str, ...] = ()
    identical: tuple[tuple[str, ...], ...] = ()  # groups of students whose uploads hold the same work
    folder: str = ""  # where the grades are, as `mmgrade review` needs it named


class HistogramBin(Struct, frozen=True):
    """One bar of the histogram of scores."""

    percent: int  # where it starts
    students: int
    provisional: int  # how many of those await review


class ScoreDistribution(Struct, frozen=True):
    """The scores of the students who have one."""

    median: float
    mean: float
    max_score: float
    bins: tuple[HistogramBin, ...]


class CriterionStatistics(Struct, frozen=True):
    """How the class did on one criterion."""

    id: str
    title: str
    max_score: float
    mean: float
    in_review: tuple[tuple[StudentSummary, CriterionSummary], ...]


class FindingForm(Struct, frozen=True):
    """The findings of a group that have one title."""

    title: str
    students: list[StudentSummary]
    is_named: bool  # by the instructor, and so always listed


class FindingGroup(Struct, frozen=True):
    """All the class's findings that have one code. Notes are a group of their own."""

    code: str
    tag: str  # of the table's rows that have it
    severity: str  # the worst that any of them has
    students: int
    charged: int  # how many of those students it has cost points, for good or for now
    total_cost: float
    forms: tuple[FindingForm, ...]  # the commonest first


def class_page(rows: Iterable[StudentSummary], notes: ClassNotes) -> str:
    """Returns index.html: one self-contained page on the whole class, for staff."""
    everyone = sorted(rows, key=lambda row: (row.student.casefold(), row.student))
    return render(
        "class.html",
        style=inline("base.css", "class.css"),
        script=inline("class.js"),
        notes=notes,
        rows=everyone,
        statuses=Counter(row.status for row in everyone),
        distribution=_score_distribution(everyone),
        criteria=_criterion_statistics(everyone),
        finding_groups=_finding_groups(everyone),
        rankings=ranked([row.speeds for row in everyone]),
        marks_of=lambda row: {mark.id: mark for mark in row.marks},
        codes_of=lambda row: list(dict.fromkeys(each.code for each in row.findings if each.severity != "note")),
        tags_of=lambda row: list(dict.fromkeys(map(_tag, row.findings))),
    )


def _score_distribution(rows: Sequence[StudentSummary]) -> ScoreDistribution | None:
    scored = [(row, row.score) for row in rows if row.score is not None and row.max_score]
    if not scored:
        return None
    counts = Counter((_bin_of(score / row.max_score), row.status) for row, score in scored)
    bins = tuple(
        HistogramBin(
            percent=100 * index // HISTOGRAM_BINS,
            students=counts[index, "graded"] + counts[index, "review"],
            provisional=counts[index, "review"],
        )
        for index in range(HISTOGRAM_BINS + 1)
    )
    scores = [score for _, score in scored]
    return ScoreDistribution(median(scores), fmean(scores), max(row.max_score for row, _ in scored), bins)


def _bin_of(share: float) -> int:
    return min(int(round(share * HISTOGRAM_BINS, 6)), HISTOGRAM_BINS)  # rounded, or 0.7 could fall below 70%


def _criterion_statistics(rows: Sequence[StudentSummary]) -> list[CriterionStatistics]:
    by_id = defaultdict(list)
    for row in rows:
        for mark in row.marks:
            if mark.status != "not_run" and row.score is not None:
                by_id[mark.id].append((row, mark))
    statistics = []
    for pairs in by_id.values():
        _, first = pairs[0]
        mean = fmean(mark.score for _, mark in pairs)
        in_review = tuple((row, mark) for row, mark in pairs if mark.status == "review")
        statistics.append(CriterionStatistics(first.id, first.title, first.max_score, mean, in_review))
    return statistics


def _finding_groups(rows: Sequence[StudentSummary]) -> list[FindingGroup]:
    """Groups the findings by code. Errors and warnings come before notes, and within each the commonest first."""
    by_tag = defaultdict(list)
    for row in rows:
        for finding in row.findings:
            by_tag[_tag(finding)].append((row, finding))
    groups = [_finding_group(tag, pairs) for tag, pairs in by_tag.items()]
    return sorted(groups, key=lambda group: (group.severity == "note", -group.students, -group.total_cost, group.code))


def _tag(finding: FindingSummary) -> str:
    return f"{'noted' if finding.severity == 'note' else 'found'}:{quote(finding.code, errors='replace')}"


def _finding_group(tag: str, pairs: Sequence[tuple[StudentSummary, FindingSummary]]) -> FindingGroup:
    by_title: dict[tuple[str, bool], dict[str, StudentSummary]] = defaultdict(dict)
    for row, finding in pairs:
        by_title[finding.title, finding.is_named][row.student] = row
    forms = [FindingForm(title, list(rows.values()), is_named) for (title, is_named), rows in by_title.items()]
    return FindingGroup(
        code=pairs[0][1].code,
        tag=tag,
        severity=min((finding.severity for _, finding in pairs), key=SEVERITIES.index),
        students=len({row.student for row, _ in pairs}),
        charged=len({row.student for row, finding in pairs if finding.cost or finding.severity == "error"}),
        total_cost=sum(finding.cost for _, finding in pairs),
        forms=tuple(sorted(forms, key=lambda form: -len(form.students))),
    )
