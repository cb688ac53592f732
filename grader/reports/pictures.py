"""Draws the pictures of one run, each with a sentence on what to notice. templates/pages/pictures.html frames them."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from math import prod
from typing import TypeVar

from msgspec import Struct

from grader.reports.drawing import CellStyle, Drawing, Grid, draw
from grader.reports.elements import MATRICES, ElementMark, MarkedMatrix, draw_marked
from grader.reports.regions import Position, rectangle_words, region_words
from grader.result import Pictures
from grader.wording import sentence

Value = TypeVar("Value")

WARP = 32
ZOOMED_SIDE = 16
LOAD_TONES = ("load-1", "load-2", "load-3", "load-4")
CELL_TONES = {ord("."): "right", ord("x"): "wrong", ord("-"): "untouched"}


class CellsFigure(Struct, frozen=True):
    """Which cells of P are right, wrong or never written."""

    drawing: Drawing
    right: int
    wrong: int
    unwritten: int
    notice: str


class StrayReadsFigure(Struct, frozen=True):
    """The places outside M and N that the kernel read."""

    matrices: tuple[MarkedMatrix, ...]
    notice: str


class WritersFigure(Struct, frozen=True):
    """Which thread wrote each cell of P."""

    drawings: tuple[Drawing, ...]  # the whole, and its corner where the whole is too large for numbers
    threads: int  # that wrote a cell
    launched: int
    notice: str


class LoadBand(Struct, frozen=True):
    """A range of load counts that is drawn in one tone."""

    tone: str
    least: int
    most: int


class LoadsFigure(Struct, frozen=True):
    """How often each element of M and N was loaded."""

    drawings: dict[str, Drawing]  # by matrix
    bands: tuple[LoadBand, ...]  # one scale for both
    least: int
    most: int
    notice: str


class RunFigures(Struct, frozen=True):
    """The pictures of one run. Each is None if there is nothing to show."""

    cells: CellsFigure | None
    stray_reads: StrayReadsFigure | None
    writers: WritersFigure | None
    loads: LoadsFigure | None


@lru_cache(maxsize=16)  # most of a class has the same few
def figures_of(pictures: Pictures) -> RunFigures:
    """Draws every picture that the run has the facts for."""
    loads = {name: grid for name, grid in (("M", pictures.loads_m), ("N", pictures.loads_n)) if any(grid)}
    return RunFigures(
        cells=_cells(pictures.cells) if any(pictures.cells) else None,
        stray_reads=_stray_reads(pictures) if pictures.stray_reads else None,
        writers=_writers(pictures) if any(pictures.writers) else None,
        loads=_loads(loads) if loads else None,
    )


def _positions(grid: Sequence[Sequence[Value]], is_wanted: Callable[[Value], bool]) -> set[Position]:
    return {(y, x) for y, row in enumerate(grid) for x, value in enumerate(row) if is_wanted(value)}


def _cells(rows: Sequence[str]) -> CellsFigure:
    right, wrong, unwritten = (_positions(rows, sign.__eq__) for sign in ".x-")
    notice = sentence(
        "report.cells",
        right=right,
        wrong=wrong,
        unwritten=unwritten,
        only_diagonal=len(right) > 1 and right == {(y, x) for y, x in right | wrong if y == x},
        wrong_region=region_words(wrong, right | wrong),
        unwritten_region=region_words(unwritten, right | wrong | unwritten),
    )
    drawing = draw([row.encode() for row in rows], CellStyle(CELL_TONES.__getitem__))
    return CellsFigure(drawing, len(right), len(wrong), len(unwritten), notice)


def _stray_reads(pictures: Pictures) -> StrayReadsFigure:
    marks = dict.fromkeys(pictures.stray_reads, ElementMark("stray"))
    matrices, notices = [], []
    for name in MATRICES:
        if places := {(element.row, element.column) for element in marks if element.matrix == name}:
            matrix = draw_marked(name, pictures.shape, marks)
            matrices.append(matrix)
            region = rectangle_words(places, (matrix.rows, matrix.columns))
            notices.append(sentence("report.stray-reads", matrix=matrix, places=places, region=region))
    return StrayReadsFigure(tuple(matrices), " ".join([*notices, sentence("report.stray-reads-question")]))


def _writers(pictures: Pictures) -> WritersFigure:
    block_size = max(1, prod(pictures.block))
    first_warp = range(min(WARP, block_size))

    def tone(writer: int) -> str:
        if writer < 0:
            return "untouched"
        if writer in first_warp:
            return "first-warp"
        return "odd-warp" if writer % block_size // WARP % 2 else "even-warp"

    style = CellStyle(
        tone,
        label=lambda writer: "" if writer < 0 else str(writer % block_size),
        region=lambda writer: writer // block_size,
    )
    whole = draw(pictures.writers, style)
    drawings = (whole,) if whole.labelled else (whole, draw(pictures.writers, style, ZOOMED_SIDE))
    threads, launched = len(set().union(*pictures.writers) - {-1}), block_size * prod(pictures.grid)
    by_first_warp = _positions(pictures.writers, first_warp.__contains__)
    region = rectangle_words(by_first_warp, (len(pictures.writers), len(pictures.writers[0])))
    notice = sentence("report.writers", threads=threads, launched=launched, first_warp_region=region)
    return WritersFigure(drawings, threads, launched, notice)


def _loads(grids: Mapping[str, Grid]) -> LoadsFigure:
    counts = sorted({count for grid in grids.values() for row in grid for count in row})
    bands = _load_bands([count for count in counts if count])

    def tone(count: int) -> str:
        return next((band.tone for band in bands if band.least <= count <= band.most), "untouched")

    notices = [_never_loaded(name, grid) for name, grid in grids.items() if min(map(min, grid)) == 0]
    notice = " ".join(notices) or sentence("report.loads", most=counts[-1])
    drawings = {name: draw(grid, CellStyle(tone, _count_label)) for name, grid in grids.items()}
    return LoadsFigure(drawings, bands, counts[0], counts[-1], notice)


def _never_loaded(matrix: str, grid: Grid) -> str:
    never, loaded = _positions(grid, lambda count: count == 0), _positions(grid, bool)
    region = region_words(never, never | loaded)
    return sentence("report.never-loaded", matrix=matrix, never=never, loaded=loaded, region=region)


def _load_bands(counts: list[int]) -> tuple[LoadBand, ...]:
    """Shares the tones out among the counts that occur, which come sorted."""
    bands = min(len(counts), len(LOAD_TONES))
    return tuple(
        LoadBand(LOAD_TONES[band], counts[len(counts) * band // bands], counts[len(counts) * (band + 1) // bands - 1])
        for band in range(bands)
    )


def _count_label(count: int) -> str:
    """Returns a count short enough to fit in a cell."""
    if count >= 1_000_000:
        return f"{count // 1_000_000}M"
    return f"{count // 1000}k" if count >= 10_000 else str(count or "")
