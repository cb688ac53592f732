"""Files in, plain text out."""

from collections.abc import Mapping

from grader.answers.records import Document
from grader.text import decoded


def read_documents(files: Mapping[str, bytes]) -> tuple[Document, ...]:
    texts = {name: decoded(data) for name, data in sorted(files.items())}
    return tuple(Document(name, text or "", "it is not text" if text is None else "") for name, text in texts.items())
