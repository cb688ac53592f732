"""Reads the files of a multipart request, and makes of them an upload that intake reads like any other."""

import asyncio
from collections.abc import AsyncGenerator, Mapping

from msgspec import Struct
from python_multipart.exceptions import FormParserError
from starlette.datastructures import Headers, UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser

from grader.intake import Upload, names
from grader.intake.limits import PATH_LENGTH
from grader.intake.unpacking.entries import DownloadEntry
from grader.intake.upload import UploadItem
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
    size: str = ""  # these two are for stepping, as the command's options
    cell: str = ""
    finding: str = ""  # the link to one, at which the steps should open


def read_form(request: WorkerRequest) -> UploadForm:
    """Parses a request, or raises `RefusalError` if it is malformed or holds no file."""
    try:
        form = asyncio.run(_parse(request))
    except MultiPartException as error:
        raise RefusalError(400, f"The request cannot be read. {error.message}") from None
    except FormParserError:  # older releases of Starlette let it through
        raise RefusalError(400, "The request cannot be read. It is not valid multipart data.") from None
    if not form.files:
        raise RefusalError(400, f"The request holds no file. {HOW_TO_UPLOAD}")
    return form


def as_upload(files: Mapping[str, bytes]) -> Upload:
    """Returns the files as one student's upload, which stays in memory. A single archive gives it its name."""
    parts = tuple(UploadItem(path, DownloadEntry(path, "file", len(data), data=data)) for path, data in files.items())
    is_one_archive = len(parts) == 1 and parts[0].entry.is_container
    return Upload(names.safe_id(parts[0].entry.owner) if is_one_archive else "upload", parts)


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
    texts = {name: text for name in UploadForm.__struct_fields__[1:] if isinstance(text := fields.get(name), str)}
    await fields.close()
    return UploadForm(files, **texts)
