"""Turns Word (.docx, .doc), OpenDocument and RTF files into text, with equations as LaTeX."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator

import anydoc

from grader.answers.records import FAINT_TEXT, PICTURE, Document, Unreadable

MAX_UNPACKED = 100 * 2**20
# The library reports struck-out text but not raised text, so 2 to the 10th would come out as 210. Each format's mark
# for raised text is therefore turned into its mark for struck-out text, and `_inline` tells the two apart.
_RAISED = {
    "docx": [(rb'<w:vertAlign w:val="superscript" ?/>', rb"<w:strike/>")],
    "odt": [(rb'style:text-position="(?:super|[1-9])[^"]*"', rb'style:text-line-through-style="solid"')],
    "rtf": [(rb"\\super\b", rb"\\strike"), (rb"\\nosupersub\b", rb"\\strike0")],
    "doc": [(rb"\x48\x2a\x01", b"\x37\x08\x01")],  # sprmCIss to sprmCFStrike
}
# It does not report hidden text either. That becomes struck-out, and bold and italic so that it is never a power.
_STRUCK_DOCX = rb"<w:strike/><w:b/><w:i/>"
_STRUCK_ODT = rb'style:text-line-through-style="solid"'
_HIDDEN = {
    "docx": [(rb'<w:(?:vanish|dstrike)(?: w:val="(?:1|true|on)")? ?/>', _STRUCK_DOCX)],
    "odt": [(rb'text:display="none"(?! text:name)', _STRUCK_ODT)],
    "rtf": [(rb"\\v1?(?![a-z\d])", rb"\\strike\\b\\i"), (rb"\\v0", rb"\\strike0\\b0\\i0")],
    "doc": [(rb"\x3c\x08([\x01\x81])", b"\x37\x08\\1")],  # sprmCFVanish to sprmCFStrike
}
_FAINT = {
    "docx": [(rb'<w:color w:val="(?i:ffffff)"[^<>]*/>|<w:sz w:val="[1-4]" ?/>', _STRUCK_DOCX)],
    "odt": [(rb'fo:color="#(?i:ffffff)"(?![^<>]*line-through-style)', _STRUCK_ODT)],
}
_DOC_EQUATION = "Equation Native".encode("utf-16-le")


def read_office(name: str, data: bytes) -> Document:
    """Returns the text of a word processor's file, without what is struck out or hidden."""
    format = anydoc.format_from_bytes(data)
    if format is None or format not in _RAISED:
        raise Unreadable("is damaged, or in a format that cannot be read")
    rewrites = _RAISED[format] + _HIDDEN[format]
    text = _text(_rewritten(data, format, rewrites + _FAINT.get(format, [])), format)
    if format == "doc" and _DOC_EQUATION in data:
        return Document(name, text, "has equations that cannot be read")
    has_faint_text = format in _FAINT and text != _text(_rewritten(data, format, rewrites), format)
    return Document(name, text, FAINT_TEXT * has_faint_text)


def _text(data: bytes, format: anydoc.Format) -> str:
    document = anydoc.to_document(data, format)
    return "\n\n".join(_blocks([*document.blocks, *(block for note in document.notes for block in note.blocks)]))


def _rewritten(data: bytes, format: str, rewrites: list[tuple[bytes, bytes]]) -> bytes:
    def marked(content: bytes) -> bytes:
        for mark, struck in rewrites:
            content = re.sub(mark, struck, content)
        return content

    if format in ("doc", "rtf"):
        return marked(data)
    repacked = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(repacked, "w") as new:
        if sum(member.file_size for member in old.infolist()) > MAX_UNPACKED:
            raise Unreadable(f"unpacks to more than the limit of {MAX_UNPACKED >> 20} MB")
        for name in old.namelist():
            new.writestr(name, marked(old.read(name)) if name.endswith(".xml") else old.read(name))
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
