"""What each picture of a run shows. Their words are in templates/pages/pictures.html."""

from collections.abc import Sequence
from functools import lru_cache
from math import prod

from msgspec import Struct

from grader.reports.drawing import Drawing, Grid, Style, draw
from grader.result import Pictures

WARP = 32
ZOOMED = 16
LOAD_TONES = ("load-1", "load-2", "load-3", "load-4")


class Cells(Struct, frozen=True):
    drawing: Drawing
    right: int
    wrong: int
    unwritten: int


class Writers(Struct, frozen=True):
    drawings: tuple[Drawing, ...]  # the whole, and its corner where the whole is too large for numbers
    threads: int  # that wrote a cell
    launched: int


class Loads(Struct, frozen=True):
    matrix: str
    drawing: Drawing
    least: int
    most: int


class LoadBand(Struct, frozen=True):
    tone: str
    least: int
    most: int


class Figures(Struct, frozen=True):
    cells: Cells | None
    writers: Writers | None
    loads: tuple[Loads, ...]
    bands: tuple[LoadBand, ...]  # one scale for M and N


@lru_cache(maxsize=16)  # most of a class has the same few
def figures_of(pictures: Pictures) -> Figures:
    counts = {name: grid for name, grid in (("M", pictures.loads_m), ("N", pictures.loads_n)) if any(grid)}
    bands = _bands(sorted({count for grid in counts.values() for row in grid for count in row if count}))
    return Figures(
        _cells(pictures.cells) if any(pictures.cells) else None,
        _writers(pictures) if any(pictures.writers) else None,
        tuple(_loads(name, grid, bands) for name, grid in counts.items()),
        bands,
    )


def _cells(rows: Sequence[str]) -> Cells:
    tones = {ord("."): "right", ord("x"): "wrong", ord("-"): "untouched"}
    drawing = draw([row.encode() for row in rows], Style(tones.__getitem__))
    cells = "".join(rows)
    return Cells(drawing, cells.count("."), cells.count("x"), cells.count("-"))


def _writers(pictures: Pictures) -> Writers:
    size = max(1, prod(pictures.block))

    def tone(writer: int) -> str:
        if writer < 0:
            return "untouched"
        return "first-warp" if writer < min(WARP, size) else ("even-warp", "odd-warp")[writer % size // WARP % 2]

    style = Style(tone, lambda writer: "" if writer < 0 else str(writer % size), lambda writer: writer // size)
    whole = draw(pictures.writers, style)
    drawings = (whole,) if whole.labelled else (whole, draw(pictures.writers, style, ZOOMED))
    return Writers(drawings, len(set().union(*pictures.writers) - {-1}), size * prod(pictures.grid))


def _bands(counts: list[int]) -> tuple[LoadBand, ...]:
    """Shares the tones out among the counts that occur."""
    bands = min(len(counts), len(LOAD_TONES))
    return tuple(
        LoadBand(LOAD_TONES[band], counts[len(counts) * band // bands], counts[len(counts) * (band + 1) // bands - 1])
        for band in range(bands)
    )


def _loads(matrix: str, grid: Grid, bands: Sequence[LoadBand]) -> Loads:
    def tone(count: int) -> str:
        return next((band.tone for band in bands if band.least <= count <= band.most), "untouched")

    return Loads(matrix, draw(grid, Style(tone, _short)), min(map(min, grid)), max(map(max, grid)))


def _short(count: int) -> str:
    """To fit in a cell."""
    if count >= 1_000_000:
        return f"{count // 1_000_000}M"
    return f"{count // 1000}k" if count >= 10_000 else str(count or "")
