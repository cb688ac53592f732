"""Lists the members of zip and tar archives. The format is told by content, never by name."""

import bz2
import errno
import gzip
import io
import lzma
import stat
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import IO, Literal, NamedTuple, cast

from grader.intake import limits
from grader.intake.limits import UnreadableFileError, UploadTooLargeError, megabytes

FileKind = Literal["file", "folder", "link", "special"]
HEAD_BYTES = 512  # enough to tell any format
_TAR_HEADER_BYTES = 64 * 1024
_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], object]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ\0": lzma.open,
}
_UNSUPPORTED = {b"Rar!\x1a": "RAR", b"7z\xbc\xaf": "7-Zip", b"\x28\xb5\x2f\xfd": "Zstandard"}
_OFFICE_MEMBERS = {"[Content_Types].xml", "META-INF/manifest.xml", "Index/Document.iwa"}
# All that the standard library raises on malformed input.
_DAMAGE_ERRORS = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, struct.error, EOFError, OSError),
    *(ValueError, IndexError, OverflowError, NotImplementedError, RecursionError),
)
_MACHINE_ERRNOS = {errno.ENOSPC, errno.EDQUOT, errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.EIO}


class ArchiveMember(NamedTuple):
    """One file or folder of an archive."""

    path: str  # as the archive has it, and not to be trusted
    kind: FileKind
    size: int
    open: Callable[[], IO[bytes]]  # good until the next member is asked for


class UnpackBudget:
    """Counts the files and bytes unpacked so far, and raises UploadTooLargeError past the limits."""

    def __init__(self, files: int = limits.FILES, unpacked: int = limits.UNPACKED_BYTES) -> None:
        self.most_files, self.most_unpacked = files, unpacked
        self.files = self.unpacked = 0

    def count_files(self, count: int) -> None:
        """Adds to the number of files seen."""
        self.files += count
        if self.files > self.most_files:
            raise UploadTooLargeError(f"holds more than the limit of {self.most_files:,} files")

    def count_bytes(self, size: int) -> None:
        """Adds to the number of bytes unpacked."""
        self.unpacked += size
        if self.unpacked > self.most_unpacked:
            raise UploadTooLargeError(f"unpacks to more than the limit of {megabytes(self.most_unpacked)}")


def is_zip(head: bytes) -> bool:
    """Returns whether a file that starts with these bytes is a zip."""
    return head.startswith((b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08"))


def is_archive(head: bytes) -> bool:
    """Returns whether a file that starts with these bytes is an archive, even one that we cannot open."""
    return is_zip(head) or _is_tar(head) or head.startswith((*_DECOMPRESSORS, *_UNSUPPORTED))


def is_office_document(archive: zipfile.ZipFile) -> bool:
    """Returns whether the zip is really a Word, OpenDocument or Pages file."""
    return not _OFFICE_MEMBERS.isdisjoint(archive.namelist())


@contextmanager
def explaining_damage() -> Iterator[None]:
    """Turns the standard library's many errors on a bad file into UnreadableFileError. A full disk is still raised."""
    try:
        yield
    except PermissionError as error:
        raise UnreadableFileError("may not be read: permission is denied") from error
    except _DAMAGE_ERRORS as error:
        if isinstance(error, OSError) and error.errno in _MACHINE_ERRNOS:
            raise
        raise UnreadableFileError("is damaged or cut short (truncated)") from error


def zip_members(archive: zipfile.ZipFile) -> Iterator[ArchiveMember]:
    """Yields the members of a zip."""
    for info in archive.infolist():
        mode = stat.S_IFMT(info.external_attr >> 16)
        kind: FileKind = "link" if mode == stat.S_IFLNK else "folder" if info.filename.endswith(("/", "\\")) else "file"
        yield ArchiveMember(_zip_name(info), kind, info.file_size, partial(_open_zip_member, archive, info))


def stream_members(stream: IO[bytes], lone_name: str, budget: UnpackBudget) -> Iterator[ArchiveMember]:
    """Yields the members of a tar, compressed or not. Any other compressed file is one member, called `lone_name`."""
    head = _peek(stream)
    for magic, format_name in _UNSUPPORTED.items():
        if head.startswith(magic):
            raise UnreadableFileError(f"is a {format_name} archive, and only zip and tar archives are read")
    decompress = next((opener for magic, opener in _DECOMPRESSORS.items() if head.startswith(magic)), None)
    plain = cast(IO[bytes], decompress(stream)) if decompress else stream
    if _is_tar(_peek(plain)):
        yield from _tar_members(_MeteredStream(plain, budget))
    elif decompress:
        data = plain.read(limits.FILE_BYTES + 1)
        budget.count_bytes(len(data))
        yield ArchiveMember(lone_name, "file", len(data), partial(io.BytesIO, data))
    else:
        raise UnreadableFileError("is not a zip or tar archive" if head else "is empty")


def _peek(stream: IO[bytes]) -> bytes:
    head = stream.read(HEAD_BYTES)
    stream.seek(0)
    return head


def _is_tar(head: bytes) -> bool:
    return head[257:263] in (b"ustar\0", b"ustar ") and b"\0" in head[:257]


def _zip_name(info: zipfile.ZipInfo) -> str:
    if not info.flag_bits & 0x800:
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so
            return info.filename.encode("cp437").decode()
    return info.filename


def _open_zip_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    if info.flag_bits & 1:
        raise UnreadableFileError("is encrypted with a password")
    # zipfile puts no bound on what the other methods unpack in one step.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        method = {9: "Deflate64", 12: "bzip2", 14: "LZMA"}.get(info.compress_type, f"method {info.compress_type}")
        raise UnreadableFileError(f"is compressed with {method}, and only a zip's usual Deflate is read")
    return archive.open(info)


class _MeteredStream:
    """Wraps a tar's bytes. It charges the budget before a skip, and keeps tarfile from loading an endless header."""

    def __init__(self, stream: IO[bytes], budget: UnpackBudget) -> None:
        self._stream, self._budget = stream, budget
        self.allowance = _TAR_HEADER_BYTES
        self.ended = False

    def read(self, size: int) -> bytes:
        self.allowance -= size
        if size < 0 or self.allowance < 0:
            raise tarfile.ReadError("oversized header")
        data = self._stream.read(size)
        self._budget.count_bytes(len(data))
        self.ended = size == tarfile.BLOCKSIZE and data == bytes(size)
        return data

    def seek(self, position: int) -> int:
        if position < self.tell():
            raise tarfile.ReadError("negative size")
        self._budget.count_bytes(position - self.tell())
        return self._stream.seek(position)

    def tell(self) -> int:
        return self._stream.tell()

    def seekable(self) -> bool:
        return True


def _tar_members(stream: _MeteredStream) -> Iterator[ArchiveMember]:
    with tarfile.open(fileobj=cast(IO[bytes], stream), mode="r:", encoding="utf-8") as archive:
        while info := archive.next():
            stream.allowance = info.size
            yield ArchiveMember(info.name, _tar_kind(info), info.size, partial(_open_tar_member, archive, info))
            stream.allowance = _TAR_HEADER_BYTES
            info.pax_headers = {}  # tarfile keeps every header to the end
    # tarfile takes a bad or missing header for the end, which would lose the later files silently.
    if not stream.ended:
        raise tarfile.ReadError("no end marker")
    stream.allowance = limits.MB
    stream.read(limits.MB)  # a compressed stream's checksum is checked at its end


def _tar_kind(info: tarfile.TarInfo) -> FileKind:
    if info.issym() or info.islnk():
        return "link"
    return "folder" if info.isdir() else "file" if info.isfile() and not info.issparse() else "special"


def _open_tar_member(archive: tarfile.TarFile, info: tarfile.TarInfo) -> IO[bytes]:
    return cast(IO[bytes], archive.extractfile(info))
