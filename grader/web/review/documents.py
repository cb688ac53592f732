"""Decides how each file of an upload can be shown. It goes by the content, since a name proves nothing."""

import re
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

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
_MOST_TEXT_BYTES = 5000
_MOST_DOCUMENTS = 20


class ShownDocument(Struct, frozen=True):
    """A file to show beside the score."""

    name: str
    kind: Literal["image", "pdf", "text", "download"]
    text: str = ""


def image_type(data: bytes) -> str | None:
    """Returns the media type of a picture that browsers can show and that can hold no script, or None."""
    return next((media for start, media in _IMAGE_TYPES.items() if re.match(start, data, re.DOTALL)), None)


def documents_to_show(state: ClassState, cases: Sequence[Case], whole_upload: bool) -> list[ShownDocument]:
    """Returns one student's unreadable files, and any PDF that an answer came from, or else all their documents."""
    answers = [case.criterion.answer for case in cases if case.criterion.answer]
    unreadable = dict.fromkeys(name for answer in answers for name in answer.unreadable)
    read = dict.fromkeys(answer.file for answer in answers if answer.file and answer.file not in unreadable)
    if not (unreadable or read or whole_upload) or not state.folder.stored("uploads", cases[0].student).exists():
        return []
    files = state.submission(cases[0].student).documents
    shown = [_shown(name, files[name]) for name in (files if whole_upload else [*unreadable, *read]) if name in files]
    return [file for file in shown if file.kind != "text" or file.name not in read][:_MOST_DOCUMENTS]


def _shown(name: str, data: bytes) -> ShownDocument:
    if image_type(data):
        return ShownDocument(name, "image")
    if b"%PDF-" in data[:_PDF_HEADER_BYTES]:
        return ShownDocument(name, "pdf")
    text = decoded(data) if len(data) <= _MOST_TEXT_BYTES else None
    return ShownDocument(name, "text", text) if text and "\0" not in text else ShownDocument(name, "download")
