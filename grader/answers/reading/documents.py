"""Files in, plain text out. A format is told by its content, and its parser runs confined, in a child process."""

import os
import re
import select
import signal
import sys
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path, PurePosixPath

import msgspec

from grader.answers.reading.markup import has_latex, plain, without_latex
from grader.answers.records import Document, Unreadable
from grader.text import decoded

MAX_BYTES = 20 * 2**20
MAX_TEXT = 40_000  # characters
MAX_PARSED = 12  # documents of one upload that need a parser
CPU_SECONDS = 10
MEMORY_BYTES = 2**30
STUCK_SECONDS = 300  # only a parser that sleeps gets here, however busy the machine

Reader = Callable[[str, bytes], Document]
_OFFICE = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf")
_PICTURE = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8|II\*\0|MM\0\*|BM.{4}\0{4}|RIFF.{4}WEBP|.{4}ftyp|%!PS", re.DOTALL)
_PROGRAM = (b"\x7fELF", b"MZ\x90", b"!<arch>", b"\xcf\xfa\xed\xfe")
_PLAIN_SUFFIXES = ("", ".txt", ".text", ".md", ".tex", ".log", ".out", ".err")


def read_documents(files: Mapping[str, bytes]) -> tuple[Document, ...]:
    """Programs and files of numbers are left out. Never raises for a bad file."""
    documents, parsed = [], 0
    for name, data in sorted(files.items()):
        try:
            found = _text_or_reader(name, data)
            parsed += callable(found)
            if callable(found) and parsed > MAX_PARSED:
                raise Unreadable(f"is past the limit of {MAX_PARSED} documents in an upload")
            if found is not None:
                documents.append(_confined(found, name, data) if callable(found) else _tidied(Document(name, found)))
        except Unreadable as cause:
            documents.append(Document(name, problem=str(cause)))
    return tuple(documents)


def _text_or_reader(name: str, data: bytes) -> str | Reader | None:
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
    return _read_latex if has_latex(text[:MAX_TEXT]) else text


def _read_latex(name: str, data: bytes) -> Document:
    return Document(name, decoded(data) or "")


def _tidied(document: Document) -> Document:
    text = document.text[:MAX_TEXT]
    text = plain(without_latex(text) if has_latex(text) else text)
    is_cut = max(len(document.text), len(text)) > MAX_TEXT
    problem = f"is longer than the limit of {MAX_TEXT:,} characters" if is_cut else document.problem
    return Document(document.name, text[:MAX_TEXT], problem)


def _confined(reader: Reader, name: str, data: bytes) -> Document:
    from grader.sandbox import Limits, Policy, confine

    limits = Limits(cpu_seconds=CPU_SECONDS, memory_bytes=MEMORY_BYTES)
    with tempfile.TemporaryDirectory(prefix="mmgrade-") as folder:
        # Python loads codecs, fonts and modules as a parser goes.
        policy = Policy(Path(folder), tuple({Path(sys.prefix), Path(sys.base_prefix), *_packages()}), limits)
        source, sink = os.pipe()
        if (child := os.fork()) == 0:
            try:
                confine(policy, keep_fds=[sink])
                with os.fdopen(sink, "wb") as pipe:
                    pipe.write(msgspec.json.encode(_attempted(reader, name, data)))
            finally:
                os._exit(0)
        os.close(sink)
        try:
            return msgspec.structs.replace(msgspec.json.decode(_reply(source), type=Document), name=name)
        except msgspec.DecodeError:
            raise Unreadable(f"could not be read within {CPU_SECONDS} s and {MEMORY_BYTES >> 20:,} MB") from None
        finally:
            os.close(source)
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)


def _packages() -> list[Path]:
    """Returns the folders that packages are installed in. A module system puts them on PYTHONPATH, under any name."""
    return [folder for folder in map(Path, sys.path) if folder.is_absolute() and any(folder.glob("*.dist-info"))]


def _attempted(reader: Reader, name: str, data: bytes) -> Document:
    try:
        document = _tidied(reader(name, data))
    except Unreadable as cause:
        return Document("", problem=str(cause))
    except Exception:  # each parser has errors of its own, and a damaged file may raise any
        return Document("", problem="is damaged, locked or in a format that cannot be read")
    return Document("", document.text, document.problem)


def _reply(source: int) -> bytes:
    reply, poll = b"", select.poll()
    poll.register(source, select.POLLIN)
    while len(reply) < 10 * MAX_TEXT and poll.poll(STUCK_SECONDS * 1000) and (chunk := os.read(source, 2**16)):
        reply += chunk
    return reply
