"""Turns a PDF into text. It holds only glyphs and rules, so lines, powers and fractions are rebuilt from those."""

import io
import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from pdfminer.converter import PDFPageAggregator
from pdfminer.layout import LTChar, LTComponent, LTContainer, LTCurve, LTImage, LTItem, LTPage
from pdfminer.pdfcolor import PREDEFINED_COLORSPACE
from pdfminer.pdfinterp import PDFGraphicState, PDFPageInterpreter, PDFResourceManager, PDFTextState
from pdfminer.pdfpage import PDFPage

from grader.answers.reading.latex import quotient
from grader.answers.records import FAINT_TEXT, PICTURE, Document, Unreadable

MAX_PAGES = 30
MIN_SIZE = 2  # points
_UNPAINTED = (3, 7)  # text rendering modes that neither fill nor stroke
MAX_RULES = 200  # on a page, that are tried as fraction bars


class Glyph(NamedTuple):
    """A character, or a whole fraction, and its place on the page."""

    text: str
    left: float
    right: float
    base: float  # the height of its baseline
    size: float


class _PaintedItems(PDFPageAggregator):
    """Collects a page's items, less the text that is set but never painted."""

    has_unpainted = False

    def render_string(self, textstate: PDFTextState, *arguments: Any, **options: Any) -> None:
        if textstate.render in _UNPAINTED:
            self.has_unpainted = True
        else:
            super().render_string(textstate, *arguments, **options)

    def paint_path(self, *arguments: Any, **options: Any) -> None:
        """Paints the shape in black or white, since a shape does not keep the space that its colour is in."""
        gstate, *shape = arguments
        plain = gstate.copy()
        plain.ncs, plain.ncolor = PREDEFINED_COLORSPACE["DeviceGray"], float(_is_white(gstate))
        super().paint_path(plain, *shape, **options)


def read_pdf(name: str, data: bytes) -> Document:
    """Returns the text of a PDF, without what is struck out, white, tiny or off the page."""
    pages = list(itertools.islice(PDFPage.get_pages(io.BytesIO(data)), MAX_PAGES + 1))
    if len(pages) > MAX_PAGES:
        raise Unreadable(f"has more than the limit of {MAX_PAGES} pages")
    resources = PDFResourceManager()
    device, texts, has_unseen = _PaintedItems(resources), [], False
    for page in pages:
        PDFPageInterpreter(resources, device).process_page(page)
        layout = device.get_result()
        items = list(_flattened(layout))
        seen = list(_visible(items, layout))
        texts.append(_page_text(layout, seen))
        has_unseen |= len(seen) < len(items) or device.has_unpainted
    text = "\n".join(texts)
    if not text.replace(PICTURE, "").strip() and (device.has_unpainted or not has_unseen):
        raise Unreadable("is a scan, or has no text")
    return Document(name, text, "has letters that cannot be read" if "(cid:" in text else FAINT_TEXT * has_unseen)


def _visible(items: Iterable[LTItem], page: LTPage) -> Iterator[LTItem]:
    """Yields the items, which come as they are painted, less letters that are tiny, off the page or white on white."""
    grounds: list[LTImage | LTCurve] = []
    for item in items:
        if isinstance(item, LTImage) or (isinstance(item, LTCurve) and item.fill and item.height >= MIN_SIZE):
            grounds.append(item)
        elif isinstance(item, LTChar) and item.get_text().strip():
            if not _overlap(item, page) or 0 < item.size < MIN_SIZE:
                continue
            if _is_white(item.graphicstate):
                ground = next((ground for ground in reversed(grounds) if _overlap(item, ground)), None)
                if ground is None or (isinstance(ground, LTCurve) and ground.non_stroking_color == 1):
                    continue
        yield item


def _is_white(state: PDFGraphicState) -> bool:
    if state.ncs.name in ("Separation", "DeviceN"):  # a spot colour is an amount of ink, so 1 is the full colour
        return state.ncolor in (0, (0, 0, 0), (0, 0, 0, 0))
    return state.ncs.name != "Indexed" and state.ncolor in (1, (1, 1, 1), (0, 0, 0, 0))


def _overlap(one: LTComponent, other: LTComponent) -> bool:
    return one.is_hoverlap(other) and one.is_voverlap(other)


def _page_text(page: LTPage, items: Sequence[LTItem]) -> str:
    glyphs = [Glyph(c.get_text(), c.x0, c.x1, c.matrix[5], c.size or 1) for c in items if isinstance(c, LTChar)]
    glyphs = [glyph for glyph in glyphs if glyph.text.strip()]
    curves = [item for item in items if isinstance(item, LTCurve)]
    for bar in sorted((curve for curve in curves if curve.height < 1.5), key=lambda bar: bar.width)[:MAX_RULES]:
        glyphs = [glyph for glyph in _with_fraction(glyphs, bar) if not _is_struck(glyph, bar)]
    # Handwriting from a tablet is curves.
    strokes = [curve for curve in curves if len(curve.pts) > 5]
    pictures = [item for item in items if isinstance(item, LTImage)] + strokes[:1] * (len(strokes) > 5)
    glyphs += [Glyph(PICTURE, picture.x0, picture.x1, picture.y0, 10) for picture in pictures]
    lines = [line for line in _lines(glyphs) if not _is_page_number(line, page)]
    margin = max([0.75 * page.width, *(line[-1].right for line in lines)])
    breaks = [_break(line, following, margin) for line, following in itertools.pairwise(lines)]
    return "".join(_joined(line) + end for line, end in zip(lines, [*breaks, ""], strict=False))


def _flattened(item: LTItem) -> Iterator[LTItem]:
    if isinstance(item, LTContainer):
        for child in item:
            yield from _flattened(child)
    else:
        yield item


def _with_fraction(glyphs: list[Glyph], bar: LTCurve) -> list[Glyph]:
    """Joins the glyphs of a fraction, if the rule has a term centred on each side and is as wide as the wider one."""
    within = [glyph for glyph in glyphs if bar.x0 - 1 <= glyph.left and glyph.right <= bar.x1 + 1]
    top = [glyph for glyph in within if 0 < glyph.base - bar.y0 < 0.9 * glyph.size]
    bottom = [glyph for glyph in within if 0.45 * glyph.size < bar.y0 - glyph.base < 1.3 * glyph.size]
    if not top or not bottom:
        return glyphs
    size = max(glyph.size for glyph in top + bottom)
    top += [g for g in within if g not in top and g.size < 0.9 * size and 0 < g.base - bar.y0 < 1.3 * size]  # powers
    margins = [(min(g.left for g in term) - bar.x0, bar.x1 - max(g.right for g in term)) for term in (top, bottom)]
    if any(abs(left - right) > 0.3 * size for left, right in margins) or min(map(sum, margins)) > 0.7 * size:
        return glyphs
    used = {*top, *bottom}
    base = min(glyph.base for glyph in top)
    if any(abs(g.base - base) < 0.5 and abs(g.size - size) < 0.5 and _gap(g, bar) < size for g in {*glyphs} - used):
        return glyphs  # an underlined word in a line of text
    text = quotient(*(_joined(sorted(term, key=lambda glyph: glyph.left)) for term in (top, bottom)))
    return [*(glyph for glyph in glyphs if glyph not in used), Glyph(text, bar.x0, bar.x1, bar.y0 - 3, size)]


def _is_struck(glyph: Glyph, bar: LTCurve) -> bool:
    is_within = bar.x0 - 1 <= glyph.left and glyph.right <= bar.x1 + 1
    return is_within and len(glyph.text) == 1 and 0.15 < (bar.y0 - glyph.base) / glyph.size < 0.45


def _gap(glyph: Glyph, bar: LTCurve) -> float:
    return max(bar.x0 - glyph.right, glyph.left - bar.x1)


def _lines(glyphs: Iterable[Glyph]) -> list[list[Glyph]]:
    """Returns the lines from the top down. The largest glyphs start them, and raised ones join the nearest."""
    lines: list[list[Glyph]] = []
    for glyph in sorted(glyphs, key=lambda glyph: -glyph.size):
        nearest = min(lines, key=lambda line: abs(line[0].base - glyph.base), default=None)
        if nearest and abs(nearest[0].base - glyph.base) < 0.6 * nearest[0].size:
            nearest.append(glyph)
        else:
            lines.append([glyph])
    return [sorted(line, key=lambda glyph: glyph.left) for line in sorted(lines, key=lambda line: -line[0].base)]


def _joined(line: Sequence[Glyph]) -> str:
    text, level = line[0].text, line[0]
    for previous, glyph in itertools.pairwise(line):
        gap = (glyph.left - previous.right) / max(previous.size, glyph.size)
        is_script = glyph.size < 0.9 * level.size and len(glyph.text) == 1
        is_raised = is_script and glyph.base > level.base + 0.15 * level.size
        if is_raised and previous is level and not glyph.text.islower():
            text += "^"
        elif gap > 0.15:
            text += " | " if gap > 3 else " "
        text += glyph.text
        level = level if is_script else glyph
    return text


def _is_page_number(line: Sequence[Glyph], page: LTPage) -> bool:
    is_in_margin = not 0.07 * page.height < line[0].base < 0.93 * page.height
    is_centred = abs(line[0].left - page.width / 2) < 0.05 * page.width and line[0].base < 0.2 * page.height
    return (is_in_margin or is_centred) and _joined(line).lower().removeprefix("page ").split()[0] == str(page.pageid)


def _break(line: Sequence[Glyph], following: Sequence[Glyph], margin: float) -> str:
    """Returns what parts two lines: a space, if the first only ran out of room."""
    size = max(glyph.size for glyph in line)
    if line[0].base - following[0].base > 1.6 * size:
        return "\n\n"
    first_word = _joined(following).split()[0]
    is_full = line[-1].right + 0.6 * size * (len(first_word) + 1) > margin
    return (
        " " if is_full and first_word.rstrip(",.").isalpha() and len(first_word) > 2 and first_word.islower() else "\n"
    )
