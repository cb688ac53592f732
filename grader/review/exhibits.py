"""Picks the files of an upload to show beside the score. Their content says how, since a name proves nothing."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

import msgspec
from msgspec import Struct

from grader.answers import Document
from grader.classroom.folder import read_if_intact
from grader.classroom.stored import EvidenceRecord
from grader.intake.submission import COMMENTS_SUFFIX
from grader.review.showing import has_nothing_to_grade, is_about_code, needs_the_upload
from grader.review.state import Case, ClassState
from grader.text import decoded

_IMAGE_TYPES = {
    rb"\x89PNG\r\n": "image/png",
    rb"\xff\xd8\xff": "image/jpeg",
    rb"GIF8[79]a": "image/gif",
    rb"RIFF....WEBP": "image/webp",
    rb"BM....\0\0\0\0": "image/bmp",
}
_PDF_HEADER_BYTES = 1024  # readers look this far for its signature
_MOST_CHARACTERS = 40_000
_MOST_DOCUMENTS = 20


class Exhibit(Struct, frozen=True):
    """A file to show beside the score."""

    name: str
    kind: Literal["image", "pdf", "text", "comments", "download"]
    text: str = ""  # a plain file's own, or what was read out of another


class _ReadDocuments(Struct):
    """The one field of the stored evidence that is wanted here."""

    documents: tuple[Document, ...] = ()


def image_type(data: bytes) -> str | None:
    """Returns the media type of a picture that browsers can show and that can hold no script, or None."""
    return next((media for start, media in _IMAGE_TYPES.items() if re.match(start, data, re.DOTALL)), None)


def exhibits(state: ClassState, cases: Sequence[Case]) -> dict[str, list[Exhibit]]:
    """Returns the files to show, by student.

    Where a person must look through the upload, those are all its documents and added comments. For one student's
    other answers, they are any PDF or Word file that the answer came from.
    """
    by_student: dict[str, list[Case]] = {}
    for case in cases:
        by_student.setdefault(case.student, []).append(case)
    found = {}
    for student, own in by_student.items():
        answers = [case.criterion.answer for case in own if case.criterion.answer]
        is_whole = any(map(needs_the_upload, answers)) or (is_about_code(own) and has_nothing_to_grade(own[0].result))
        if (is_whole or (answers and len(by_student) == 1)) and state.folder.stored("uploads", student).exists():
            files, texts = state.submission(student).documents, _texts_read(state, student)
            first = [name for answer in answers for name in (*answer.unreadable, answer.file) if name in files]
            others = sorted(files, key=lambda name: ("readme" not in name.lower(), name)) if is_whole else []
            names = list(dict.fromkeys([*filter(None, first), *others]))
            shown = [_exhibit(name, files[name], texts.get(name, "")) for name in names[:_MOST_DOCUMENTS]]
            found[student] = shown if is_whole else [each for each in shown if each.kind in ("pdf", "download")]
    return found


def _texts_read(state: ClassState, student: str) -> dict[str, str]:
    """Returns the text that `grade` read out of each document, so that no parser need run during a review."""
    record = read_if_intact(state.folder.stored("evidence", student), EvidenceRecord)
    with suppress(msgspec.DecodeError):  # the evidence is only a cache, and may be of another release
        for evidence in record.evidence.values() if record else ():
            return {doc.name: doc.text for doc in msgspec.msgpack.decode(evidence, type=_ReadDocuments).documents}
    return {}


def _exhibit(name: str, data: bytes, text_read: str) -> Exhibit:
    if image_type(data):
        return Exhibit(name, "image")
    if b"%PDF-" in data[:_PDF_HEADER_BYTES]:
        return Exhibit(name, "pdf", text_read)
    text = None if data.startswith(b"{\\rtf") or len(data) > 4 * _MOST_CHARACTERS else decoded(data)
    if text is None or "\0" in text or len(text) > _MOST_CHARACTERS:
        return Exhibit(name, "download", text_read)
    return Exhibit(name, "comments" if name.endswith(COMMENTS_SUFFIX) else "text", text)
