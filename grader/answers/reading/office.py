"""Turns Word (.docx, .doc), OpenDocument and RTF files into text, with equations as LaTeX."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import anydoc

from grader.answers.records import FAINT_TEXT, PICTURE, Document, Unreadable

MAX_UNPACKED = 100 * 2**20

# The library reports struck-out text, but not raised or hidden text: 2 to the 10th would come out as 210. So raised
# text is marked as struck out before the library sees it. What a reader would not see, or would pass over, is marked
# as struck out, bold and italic. `_inline` tells the two apart.


class _XmlStyles(NamedTuple):
    """How a zipped format styles a run of text."""

    properties: bytes  # a pattern for all the properties of one run
    raised: bytes  # patterns for one property among them
    hidden: bytes
    faint: bytes
    as_raised: bytes  # each takes the place of all the properties, since others might switch it off again
    as_hidden: bytes


_ON = rb'(?: w:val="(?:1|true|on)")? ?/?>'
_STRUCK_ODT = b'<style:text-properties style:text-line-through-style="solid" fo:font-weight="%b" fo:font-style="%b"/>'
_XML_STYLES = {
    "docx": _XmlStyles(
        properties=rb"<w:rPr>(?:(?!</?w:rPr>).)*+</w:rPr>",
        raised=rb'<w:vertAlign w:val="superscript"',
        hidden=rb"<w:(?:vanish|d?strike)" + _ON,
        faint=rb'<w:color w:val="(?i:ffffff)"|<w:sz w:val="[1-4]"',
        as_raised=b'<w:rPr><w:strike/><w:b w:val="0"/><w:i w:val="0"/></w:rPr>',
        as_hidden=b"<w:rPr><w:strike/><w:b/><w:i/></w:rPr>",
    ),
    "odt": _XmlStyles(
        properties=rb"<style:text-properties [^<>]*/>",
        raised=rb'style:text-position="(?:super|[1-9])',
        hidden=rb'text:display="none"|style:text-line-through-style="(?!none)',
        faint=rb'fo:color="#(?i:ffffff)"',
        as_raised=_STRUCK_ODT % (b"normal", b"normal"),
        as_hidden=_STRUCK_ODT % (b"bold", b"italic"),
    ),
}
_REWRITES = {
    "rtf": [
        # Google Docs switches striking off in every run, so the mark must come after that.
        (rb"(\\super|\\v1?)(?![a-z\d])((?: ?\\[a-z]+-?\d*){0,30}?)\\strike0", rb"\2\1"),
        (rb"\\super\b", rb"\\strike"),
        (rb"\\nosupersub\b", rb"\\strike0"),
        (rb"\\v1?(?![a-z\d])", rb"\\strike\\b\\i"),
        (rb"\\v0", rb"\\strike0\\b0\\i0"),
    ],
    # sprmCIss and sprmCFVanish become sprmCFStrike.
    "doc": [(rb"\x48\x2a\x01", b"\x37\x08\x01"), (rb"\x3c\x08([\x01\x81])", b"\x37\x08\\1")],
}
_DOC_EQUATION = "Equation Native".encode("utf-16-le")


def read_office(name: str, data: bytes) -> Document:
    """Returns the text of a word processor's file, without what is struck out or hidden."""
    format = anydoc.format_from_bytes(data)
    if format is None or format not in {*_XML_STYLES, *_REWRITES}:
        raise Unreadable("is damaged, or in a format that cannot be read")
    if styles := _XML_STYLES.get(format):
        text, with_faint = (_text(_restyled(data, styles, hides_faint), format) for hides_faint in (True, False))
        return Document(name, text, FAINT_TEXT * (text != with_faint))
    for mark, struck in _REWRITES[format]:
        data = re.sub(mark, struck, data)
    return Document(name, _text(data, format), "has equations that cannot be read" * (_DOC_EQUATION in data))


def _text(data: bytes, format: anydoc.Format) -> str:
    document = anydoc.to_document(data, format)
    return "\n\n".join(_blocks([*document.blocks, *(block for note in document.notes for block in note.blocks)]))


def _restyled(data: bytes, styles: _XmlStyles, hides_faint: bool) -> bytes:
    """Returns the zipped document with its raised and its hidden text marked."""

    def restyle(run: re.Match[bytes]) -> bytes:
        if re.search(styles.hidden, run[0]) or (hides_faint and re.search(styles.faint, run[0])):
            return styles.as_hidden
        return styles.as_raised if re.search(styles.raised, run[0]) else run[0]

    repacked = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(repacked, "w") as new:
        if sum(member.file_size for member in old.infolist()) > MAX_UNPACKED:
            raise Unreadable(f"unpacks to more than the limit of {MAX_UNPACKED >> 20} MB")
        for name in old.namelist():
            part = old.read(name)
            new.writestr(name, re.sub(styles.properties, restyle, part, flags=re.S) if name.endswith(".xml") else part)
    return repacked.getvalue()


def _blocks(blocks: Iterable[anydoc.Block]) -> Iterator[str]:
    lone: dict[str, int] = {}  # by kind of marker, the number of the last list if it had only one item
    for block in blocks:
        if listed := block.list:
            # Word and its imitators often restart a list that the writer meant to go on.
            start = lone.get(listed.marker, 0) + 1 if listed.start == 1 else listed.start
            lone[listed.marker] = start if len(listed.items) == 1 else 0
            yield from _items(listed, start)
        elif block.table:
            rows = ([" ".join(_blocks(slot.cell.blocks)) for slot in row if slot.cell] for row in block.table.grid)
            yield "\n".join(" | ".join(row) for row in rows)
        elif block.blocks:
            yield from _blocks(block.blocks)
        else:
            yield f"${block.text}$" if block.kind == "math" else block.text or _inline(block.content or ())


def _items(listed: anydoc.List, start: int) -> Iterator[str]:
    for number, item in enumerate(listed.items, start):
        letter = chr(ord("a") + (number - 1) % 26)
        label = "-" if listed.marker == "bullet" else f"{letter})" if "alpha" in listed.marker else f"{number}."
        yield f"{label} " + "\n\n".join(_blocks(item.blocks)).replace("\n", "\n  ")


def _inline(runs: Iterable[anydoc.Inline]) -> str:
    text = ""
    for run in runs:
        written = run.text or _inline(run.content or ())
        if run.kind == "math":
            text = f"{text.removesuffix(PICTURE)}${written.strip()}$"  # RTF gives a picture of each equation first
        elif run.kind in ("image", "line_break"):
            text += PICTURE if run.kind == "image" else "\n"
        elif not (run.style and run.style.strike):
            text += written
        elif run.style.bold and run.style.italic:
            continue
        elif re.search(r"[\w)]$", text[-1:]) and len(written.strip()) <= 3 and written.strip():
            text += written if written.strip() in ("st", "nd", "rd", "th") else f"^{written}"
    return text
