"""Gives one interface to the files of a download, whether they are on disk, in the class's zip or in memory."""

import io
import os
import stat
import zipfile
from collections import defaultdict
from functools import lru_cache
from itertools import islice
from pathlib import Path
from posixpath import basename, dirname
from typing import IO, NamedTuple

from msgspec import Struct

from grader.intake import limits
from grader.intake.names import clean_path, is_archive_name, stem, unused_path
from grader.intake.unpacking.archives import ArchiveMember, FileKind, UnpackBudget, zip_members


class DownloadEntry(Struct, frozen=True):
    """A file or folder of the download. It holds no open file, so it can be sent to a worker process."""

    path: str  # on disk, or inside `archive`, whose top is ""
    kind: FileKind
    size: int = 0
    archive: str = ""
    data: bytes | None = None  # of a file that is only in memory

    @property
    def name(self) -> str:
        """The last step of the path."""
        return basename(self.path)

    @property
    def owner(self) -> str:
        """The student id that the name gives."""
        return self.name if self.kind == "folder" else stem(self.name)

    @property
    def is_container(self) -> bool:
        """Whether this is a folder or an archive."""
        return self.kind == "folder" or (self.kind == "file" and is_archive_name(self.name))

    def children(self, most: int = limits.DOWNLOAD_FILES) -> list["DownloadEntry"]:
        """Lists a folder, in order of name."""
        if self.archive:
            found = list(_index(self.archive).folders[self.path])
        else:
            with os.scandir(self.path) as listing:
                found = [_on_disk(item.path, item.stat(follow_symlinks=False)) for item in islice(listing, most)]
        return sorted(found, key=lambda entry: (entry.path, entry.kind))

    def open(self) -> IO[bytes]:
        """Opens a file for reading, without following a link or waiting on a pipe."""
        if self.data is not None:
            return io.BytesIO(self.data)
        if self.archive:
            return _index(self.archive).members[self.path].open()
        return os.fdopen(os.open(self.path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb")


def entry_at(path: Path) -> DownloadEntry:
    """Returns the entry for a path that the user named. This is the only place where a link is followed."""
    real = path.resolve()
    return _on_disk(str(real), real.stat())


def zip_top(path: str) -> DownloadEntry:
    """Returns the top folder of a zip on disk."""
    _index(path)
    return DownloadEntry("", "folder", archive=path)


def forget_zips() -> None:
    """Drops the cached zip indexes, which closes their files."""
    _read_index.cache_clear()


def _on_disk(path: str, status: os.stat_result) -> DownloadEntry:
    kinds: dict[int, FileKind] = {stat.S_IFREG: "file", stat.S_IFDIR: "folder", stat.S_IFLNK: "link"}
    return DownloadEntry(path, kinds.get(stat.S_IFMT(status.st_mode), "special"), status.st_size)


class _ZipIndex(NamedTuple):
    """A zip's files by path, and the entries of each of its folders."""

    members: dict[str, ArchiveMember]
    folders: dict[str, set[DownloadEntry]]


def _index(archive: str) -> _ZipIndex:
    # A forked process would share the file's position, so each has its own.
    return _read_index(archive, os.getpid(), Path(archive).stat().st_mtime_ns)


@lru_cache(maxsize=8)
def _read_index(archive: str, _process: int, _changed: int) -> _ZipIndex:
    """Indexes a zip once for each process. Otherwise each of 3,000 uploads would pay for listing all the others."""
    index = _ZipIndex({}, defaultdict(set))
    opened = zipfile.ZipFile(archive)
    UnpackBudget(files=limits.DOWNLOAD_FILES).count_files(len(opened.infolist()))
    for member in zip_members(opened):
        path = clean_path(member.path[: limits.PATH_LENGTH])
        if member.kind == "folder" and not member.path.strip("./\\"):
            continue
        if member.kind != "folder":
            path = unused_path(path, index.members)
            index.members[path] = member
        entry = DownloadEntry(path, member.kind, 0 if member.kind == "folder" else member.size, archive)
        while entry.path and entry not in (siblings := index.folders[dirname(entry.path)]):
            siblings.add(entry)
            entry = DownloadEntry(dirname(entry.path), "folder", archive=archive)
    return index
