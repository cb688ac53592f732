"""The class page: the sums and groupings behind templates/pages/class.html."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean, median

from msgspec import Struct

from grader.reports.rendering import inline, render
from grader.reports.rows import Mark, Mention, Row
from grader.result import SEVERITIES

BANDS = 10  # below full marks, which have a band of their own


class ClassNotes(Struct, frozen=True):
    """What the instructor should know that is in no one student's result."""

    title: str
    unclaimed: tuple[str, ...] = ()  # files of the download that are nobody's
    not_submitted: tuple[str, ...] = ()
    missing_layers: tuple[str, ...] = ()  # of the sandbox
    changes: tuple[str, ...] = ()  # since the last grading
    warnings: tuple[str, ...] = ()


class Band(Struct, frozen=True):
    percent: int  # where it starts
    students: int
    provisional: int  # of those


class Spread(Struct, frozen=True):
    median: float
    mean: float
    max_score: float
    bands: tuple[Band, ...]


class Column(Struct, frozen=True):
    """A criterion, over the class."""

    id: str
    title: str
    max_score: float
    mean: float
    waiting: tuple[tuple[Row, Mark], ...]  # for review


class Theme(Struct, frozen=True):
    """A finding code, over the class."""

    code: str
    severity: str  # the worst that it had
    students: int
    cost: float  # in all
    titles: tuple[tuple[str, list[Row]], ...]  # commonest first


def class_page(rows: Iterable[Row], notes: ClassNotes) -> str:
    everyone = sorted(rows, key=lambda row: (row.student.casefold(), row.student))
    return render(
        "class.html",
        style=inline("base.css", "class.css"),
        script=inline("class.js"),
        notes=notes,
        rows=everyone,
        statuses=Counter(row.status for row in everyone),
        spread=_spread(everyone),
        columns=_columns(everyone),
        themes=_themes(everyone),
        marks_of=lambda row: {mark.id: mark for mark in row.marks},
        codes_of=lambda row: list(dict.fromkeys(finding.code for finding in row.findings)),
    )


def _spread(rows: Sequence[Row]) -> Spread | None:
    scored = [(row, row.score) for row in rows if row.score is not None and row.max_score]
    if not scored:
        return None
    placed = Counter((min(int(round(score * BANDS / row.max_score, 6)), BANDS), row.status) for row, score in scored)
    bands = tuple(
        Band(100 * band // BANDS, placed[band, "graded"] + placed[band, "review"], placed[band, "review"])
        for band in range(BANDS + 1)
    )
    scores = [score for _, score in scored]
    return Spread(median(scores), fmean(scores), max(row.max_score for row, _ in scored), bands)


def _columns(rows: Sequence[Row]) -> list[Column]:
    marked = defaultdict(list)
    for row in rows:
        for mark in row.marks:
            if mark.status != "not_run" and row.score is not None:
                marked[mark.id].append((row, mark))
    columns = []
    for pairs in marked.values():
        _, first = pairs[0]
        waiting = tuple((row, mark) for row, mark in pairs if mark.status == "review")
        columns.append(Column(first.id, first.title, first.max_score, fmean(mark.score for _, mark in pairs), waiting))
    return columns


def _themes(rows: Sequence[Row]) -> list[Theme]:
    """Commonest first, but mere notes after what went wrong."""
    found = defaultdict(list)
    for row in rows:
        for finding in row.findings:
            found[finding.code].append((row, finding))
    themes = [_theme(code, pairs) for code, pairs in found.items()]
    return sorted(themes, key=lambda theme: (theme.severity == "note", -theme.students, -theme.cost, theme.code))


def _theme(code: str, pairs: Sequence[tuple[Row, Mention]]) -> Theme:
    students: dict[str, dict[str, Row]] = defaultdict(dict)
    for row, finding in pairs:
        students[finding.title][row.student] = row
    titles = sorted(((title, list(had.values())) for title, had in students.items()), key=lambda pair: -len(pair[1]))
    return Theme(
        code=code,
        severity=min((finding.severity for _, finding in pairs), key=SEVERITIES.index),
        students=len({row.student for row, _ in pairs}),
        cost=sum(finding.cost for _, finding in pairs),
        titles=tuple(titles),
    )
