"""Turns each file into plain text. A format is told by its content, and not by its name."""

import re
from collections.abc import Callable, Mapping
from pathlib import PurePosixPath

import msgspec

from grader.answers.reading.confined import run_confined
from grader.answers.reading.html import is_html, read_html
from grader.answers.reading.latex import has_latex, without_latex
from grader.answers.reading.plain_text import plain_text
from grader.answers.records import Document, Unreadable
from grader.text import decoded

MAX_BYTES = 20 * 2**20
MAX_TEXT = 40_000  # characters
MAX_PARSED = 12  # documents of one upload that need a parser

Reader = Callable[[str, bytes], Document]
_OFFICE = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf")
_PICTURE = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8|II\*\0|MM\0\*|BM.{4}\0{4}|RIFF.{4}WEBP|.{4}ftyp|%!PS", re.DOTALL)
_PROGRAM = (b"\x7fELF", b"MZ\x90", b"!<arch>", b"\xcf\xfa\xed\xfe")
_PLAIN_SUFFIXES = ("", ".txt", ".text", ".md", ".tex", ".log", ".out", ".err")


def read_documents(files: Mapping[str, bytes]) -> tuple[Document, ...]:
    """Returns the text of each file, leaving out programs and files of numbers.

    A bad file gives a document with a `problem`. A parser that cannot start is our own failure, and raises.
    """
    documents, parsed = [], 0
    for name, data in sorted(files.items()):
        try:
            found = _text_or_reader(name, data)
            parsed += callable(found)
            if callable(found) and parsed > MAX_PARSED:
                raise Unreadable(f"is past the limit of {MAX_PARSED} documents in an upload")
            if found is not None:
                documents.append(_parsed(found, name, data) if callable(found) else _typed(name, found))
        except Unreadable as cause:
            documents.append(Document(name, problem=str(cause)))
    return tuple(documents)


def _text_or_reader(name: str, data: bytes) -> str | Reader | None:
    """Returns a plain file's text, the parser that another needs, or None if it can hold no answer."""
    if data.startswith(_PROGRAM):
        return None
    if len(data) > MAX_BYTES:
        raise Unreadable(f"is larger than the limit of {MAX_BYTES >> 20} MB")
    if not data and PurePosixPath(name).suffix.lower() not in _PLAIN_SUFFIXES:
        raise Unreadable("is empty, or could not be opened")
    if _PICTURE.match(data):
        raise Unreadable("is a picture")
    # The parsers are slow to import, and most uploads need none.
    if b"%PDF-" in data[:1024]:
        from grader.answers.reading.pdf import read_pdf

        return read_pdf
    if data.startswith(_OFFICE):
        from grader.answers.reading.office import read_office

        return read_office
    text = decoded(data)
    if text is None or len(re.findall("[\0-\x08\x0e-\x19]", text[:MAX_TEXT].rstrip("\0"))) > len(text[:MAX_TEXT]) / 20:
        raise Unreadable("is not in a format that can be read")
    if re.fullmatch(r"[-+.,;#eE\d\s]{200,}", text[:MAX_TEXT]):
        return None
    return read_html if is_html(text) else _read_latex if has_latex(text[:MAX_TEXT]) else text


def _parsed(reader: Reader, name: str, data: bytes) -> Document:
    return msgspec.structs.replace(run_confined(lambda: _tidied(reader("", data)), Document), name=name)


def _typed(name: str, text: str) -> Document:
    return msgspec.structs.replace(_tidied(Document(name, text)), typed=text[:MAX_TEXT])


def _read_latex(name: str, data: bytes) -> Document:
    return Document(name, decoded(data) or "")


def _tidied(document: Document) -> Document:
    text = document.text[:MAX_TEXT]
    text = plain_text(without_latex(text) if has_latex(text) else text)
    is_cut = max(len(document.text), len(text)) > MAX_TEXT
    problem = f"is longer than the limit of {MAX_TEXT:,} characters" if is_cut else document.problem
    return Document(document.name, text[:MAX_TEXT], problem)
