"""Reads the files of a multipart request, and packs them as an archive that intake reads like any other."""

import asyncio
import io
import tempfile
import zipfile
from collections.abc import AsyncGenerator, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct
from starlette.datastructures import Headers, UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser

from grader.intake import names
from grader.intake.limits import PATH_LENGTH
from grader.web.serve import limits
from grader.web.serve.limits import RefusalError

HOW_TO_UPLOAD = "Send each file, or one archive, as a multipart field named `upload`: curl -F upload=@FILE"


class WorkerRequest(Struct, frozen=True):
    """A multipart request as it was sent, for a worker to read."""

    content_type: str
    data: bytes
    has_spare_core: bool = False  # at least half of the workers are idle


class UploadForm(Struct, frozen=True):
    """The fields of a request."""

    files: dict[str, bytes]  # by a cleaned path
    arguments: str = ""  # for the program, when it is run


def read_form(request: WorkerRequest) -> UploadForm:
    """Parses a request, or raises `RefusalError` if it is malformed or holds no file."""
    try:
        form = asyncio.run(_parse(request))
    except MultiPartException as error:
        raise RefusalError(400, f"The request cannot be read. {error.message}") from None
    if not form.files:
        raise RefusalError(400, f"The request holds no file. {HOW_TO_UPLOAD}")
    return form


def zipped(files: Mapping[str, bytes], compression: int = zipfile.ZIP_STORED) -> bytes:
    """Returns the files as a zip archive."""
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", compression) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return output.getvalue()


def is_one_archive(files: Mapping[str, bytes]) -> bool:
    """Returns whether the upload is a single archive, and not loose files."""
    return len(files) == 1 and names.is_archive_name(next(iter(files)))


@contextmanager
def saved_as_archive(files: Mapping[str, bytes]) -> Iterator[Path]:
    """Saves the upload as one archive for as long as the block lasts. No path of the student's reaches the disk."""
    name, data = next(iter(files.items())) if is_one_archive(files) else ("upload.zip", zipped(files))
    with tempfile.TemporaryDirectory(prefix="mmgrade-") as scratch:
        path = Path(scratch) / names.safe_id(Path(name).name)
        path.write_bytes(data)
        yield path


async def _parse(request: WorkerRequest) -> UploadForm:
    async def stream() -> AsyncGenerator[bytes, None]:
        yield request.data

    headers = Headers({"content-type": request.content_type})
    fields = await MultiPartParser(headers, stream(), max_files=limits.UPLOAD_FILES).parse()
    files: dict[str, bytes] = {}
    for upload in fields.getlist("upload"):
        if not isinstance(upload, UploadFile):
            raise RefusalError(400, f"A field named `upload` has no file name. {HOW_TO_UPLOAD}")
        path = names.clean_path((upload.filename or "")[: PATH_LENGTH + 1])
        files[names.unused_path(path, files)] = await upload.read()
    arguments = fields.get("arguments", "")
    await fields.close()
    return UploadForm(files, arguments if isinstance(arguments, str) else "")
