"""Reads an upload's folders and archives into memory, within the limits. Nothing is written, and no link followed."""

import io
import zipfile
from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile
from posixpath import basename, commonpath, dirname, join

from msgspec import Struct

from grader.intake import limits, names
from grader.intake.limits import UnreadableFileError, UploadTooLargeError, megabytes
from grader.intake.unpacking import archives
from grader.intake.unpacking.archives import ArchiveMember, UnpackBudget
from grader.intake.unpacking.entries import DownloadEntry
from grader.intake.upload import UploadItem

_EXECUTABLES = (b"\x7fELF", b"MZ\x90\0", b"\xcf\xfa\xed\xfe", b"!<arch>\n")
_ZIPPED_DOCUMENTS = {".docx", ".docm", ".dotx", ".odt", ".pages", ".xlsx", ".pptx", ".ods", ".odp"}
_NOT_FILES = {"link": "is a link, and links are not followed", "special": "is not an ordinary file"}


class UnreadFile(Struct, frozen=True):
    """A file that could not be read, and why."""

    path: str
    cause: str  # words that follow the name
    data: bytes = b""  # what there is for a person to open
    is_archive: bool = False


class UnpackedUpload(Struct):
    """The files of one upload, by path. An archive's name is a step in the paths of its members."""

    files: dict[str, bytes] = {}
    passed_over: list[str] = []  # clutter and build products
    unread: list[UnreadFile] = []

    @property
    def paths(self) -> list[str]:
        """The paths of the files, read or unread, that may be the student's work."""
        return [*self.files, *(item.path for item in self.unread)]

    def only(self, is_kept: Callable[[str], bool]) -> "UnpackedUpload":
        """Returns the part of the upload whose paths pass the test."""
        files = {path: data for path, data in self.files.items() if is_kept(path)}
        return UnpackedUpload(files, self.passed_over, [item for item in self.unread if is_kept(item.path)])


def unpack(parts: Iterable[UploadItem], may_be_large: Callable[[str], bool] = lambda path: True) -> UnpackedUpload:
    """Reads every file of an upload. Files over 1 MB are read only if their path passes `may_be_large`.

    Raises UploadTooLargeError past a limit on the whole upload. Any other trouble is listed in `unread`.
    """
    reader = _Unpacker(may_be_large)
    contents = UnpackedUpload()
    for part in parts:
        if part.entry.kind == "folder":
            reader.add_folder(contents, part.name, part.entry)
        else:
            member = ArchiveMember(part.entry.name, part.entry.kind, part.entry.size, part.entry.open)
            reader.add_file(contents, names.clean_path(part.name or member.path), member, depth=0)
    return contents


class _Unpacker:
    """Walks an upload's folders and archives, keeping count against the limits."""

    def __init__(self, may_be_large: Callable[[str], bool]) -> None:
        self.may_be_large = may_be_large
        self.budget = UnpackBudget()
        self.held = 0

    def add_folder(self, contents: UnpackedUpload, path: str, folder: DownloadEntry) -> None:
        """Adds every file below the folder, which has `path` in the upload."""
        waiting = [(path, folder)]
        while waiting:
            path, entry = waiting.pop()
            self.budget.count_files(1)
            if entry.kind != "folder":
                self.add_file(contents, path, ArchiveMember(path, entry.kind, entry.size, entry.open), depth=0)
            elif entry is not folder and names.is_clutter(path):
                contents.passed_over.append(f"{path}/")
            else:
                try:
                    with archives.explaining_damage():
                        children = entry.children(limits.FILES + 1)
                    waiting += [(join(path, names.clean_path(child.name)), child) for child in reversed(children)]
                except UnreadableFileError as cause:
                    contents.unread.append(UnreadFile(path or names.readable(entry.name), str(cause), is_archive=True))

    def add_file(self, contents: UnpackedUpload, path: str, member: ArchiveMember, depth: int) -> None:
        """Adds a file, or an archive's files. Damage inside an archive is raised, as it may have cost others too."""
        if len(path) > limits.PATH_LENGTH:
            raise UploadTooLargeError(f"has a path longer than the limit of {limits.PATH_LENGTH:,} characters")
        if names.is_clutter(path) or names.is_product(path):
            contents.passed_over.append(path)
        elif member.kind != "file":
            contents.unread.append(UnreadFile(path, _NOT_FILES[member.kind]))
        else:
            try:
                with archives.explaining_damage():
                    self._add_bytes(contents, path, member, depth)
            except UnreadableFileError as cause:
                if depth or isinstance(cause, UploadTooLargeError):
                    raise
                contents.unread.append(UnreadFile(path, str(cause), is_archive=names.is_archive_name(path)))

    def _add_bytes(self, contents: UnpackedUpload, path: str, member: ArchiveMember, depth: int) -> None:
        with member.open() as stream:
            head = stream.read(archives.HEAD_BYTES)
            packed = archives.is_archive(head) and names.suffix(path) not in _ZIPPED_DOCUMENTS
            limit = limits.ARCHIVE_BYTES if packed else limits.FILE_BYTES
            if head.startswith(_EXECUTABLES):
                contents.passed_over.append(path)
                return
            if member.size > limits.SOURCE_BYTES and not packed and not self.may_be_large(path):
                contents.unread.append(UnreadFile(path, "is large, and outside the assignment's folder"))
                return
            if member.size > limit:
                cause = f"is larger than the limit of {megabytes(limit)} for one {'archive' if packed else 'file'}"
                contents.unread.append(UnreadFile(path, cause, is_archive=packed))
                return
            self._hold(member.size)
            data = head + stream.read(max(member.size - len(head), 0))
        if packed or (names.is_archive_name(path) and not data.startswith(b"%PDF")):
            self._add_archive(contents, path, data, depth + 1)
        elif contents.files.get(path) != data:
            contents.files[names.unused_path(path, contents.files)] = data

    def _hold(self, size: int) -> None:
        self.held += size
        if self.held > limits.HELD_BYTES:
            raise UploadTooLargeError(
                f"holds more than the limit of {megabytes(limits.HELD_BYTES)}, not counting build products"
            )

    def _add_archive(self, contents: UnpackedUpload, path: str, data: bytes, depth: int) -> None:
        inner = UnpackedUpload()
        try:
            if depth > limits.NESTING:
                raise UnreadableFileError(f"is nested deeper than the limit of {limits.NESTING} archives in archives")
            with archives.explaining_damage():
                for member in self._members(path, data):
                    self.budget.count_files(1)
                    if member.kind != "folder":
                        self.add_file(inner, join(path, names.clean_path(member.path)), member, depth)
        except _IsOfficeDocumentError:
            inner = UnpackedUpload({path: data})
        except UnreadableFileError as cause:
            inner = UnpackedUpload(unread=[UnreadFile(path, str(cause), data, is_archive=True)])
            if isinstance(cause, UploadTooLargeError):
                raise
        for name, content in inner.files.items():
            contents.files[names.unused_path(name, contents.files)] = content
        contents.passed_over += inner.passed_over
        contents.unread += inner.unread

    def _members(self, path: str, data: bytes) -> Iterator[ArchiveMember]:
        if not archives.is_zip(data):
            lone_name = basename(path).rpartition(".")[0] or basename(path)
            return archives.stream_members(io.BytesIO(data), lone_name, self.budget)
        # Counted first, since zipfile loads the whole list of names however long it is.
        UnpackBudget().count_files(data.count(b"PK\x01\x02"))
        archive = zipfile.ZipFile(io.BytesIO(data))
        if archives.is_office_document(archive):
            raise _IsOfficeDocumentError
        return archives.zip_members(archive)


class _IsOfficeDocumentError(Exception):
    """A zip turned out to be a word processor's file under another name."""


def without_enclosing_folders(
    contents: UnpackedUpload, may_drop: Callable[[str], bool] = lambda step: True
) -> UnpackedUpload:
    """Drops the folders that enclose every file, so that the paths are the same however the files were packed."""
    folders = [dirname(path) for path in contents.paths or contents.passed_over]
    common = "/".join(takewhile(may_drop, commonpath(folders or [""]).split("/")))

    def short(path: str) -> str:
        top = common
        while top and not path.startswith(f"{top}/"):
            top = dirname(top)
        return path.removeprefix(f"{top}/")

    return UnpackedUpload(
        {short(path): data for path, data in sorted(contents.files.items())},
        [short(path) for path in contents.passed_over],
        [UnreadFile(short(item.path), item.cause, item.data, item.is_archive) for item in contents.unread],
    )
