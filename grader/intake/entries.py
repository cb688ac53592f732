"""A file or folder of the download, on disk or in the class's zip. It is only a name, so workers can open it."""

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
from grader.intake.archives import Budget, Kind, Member, zip_members
from grader.intake.names import clean_path, unused_path


class Entry(Struct, frozen=True):
    path: str  # on disk, or inside `archive`, whose top is ""
    kind: Kind
    size: int = 0
    archive: str = ""

    @property
    def name(self) -> str:
        return basename(self.path)

    def children(self, most: int = limits.DOWNLOAD_FILES) -> list["Entry"]:
        if self.archive:
            found = list(_index(self.archive).folders[self.path])
        else:
            with os.scandir(self.path) as listing:
                found = [_on_disk(item.path, item.stat(follow_symlinks=False)) for item in islice(listing, most)]
        return sorted(found, key=lambda entry: (entry.path, entry.kind))

    def open(self) -> IO[bytes]:
        if self.archive:
            return _index(self.archive).members[self.path].open()
        return os.fdopen(os.open(self.path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb")


def entry_at(path: Path) -> Entry:
    """A link that the user names on the command line is the only kind that is followed."""
    real = path.resolve()
    return _on_disk(str(real), real.stat())


def zip_top(path: str) -> Entry:
    _index(path)
    return Entry("", "folder", archive=path)


def forget_zips() -> None:
    _read_index.cache_clear()


def _on_disk(path: str, status: os.stat_result) -> Entry:
    kinds: dict[int, Kind] = {stat.S_IFREG: "file", stat.S_IFDIR: "folder", stat.S_IFLNK: "link"}
    return Entry(path, kinds.get(stat.S_IFMT(status.st_mode), "special"), status.st_size)


class _Index(NamedTuple):
    members: dict[str, Member]
    folders: dict[str, set[Entry]]


def _index(archive: str) -> _Index:
    # A forked process would share the file's position, so each has its own.
    return _read_index(archive, os.getpid(), Path(archive).stat().st_mtime_ns)


@lru_cache(maxsize=8)
def _read_index(archive: str, _process: int, _changed: int) -> _Index:
    """Read once, or each of 3,000 uploads would pay for the list of all the others."""
    index = _Index({}, defaultdict(set))
    opened = zipfile.ZipFile(archive)
    Budget(files=limits.DOWNLOAD_FILES).count_files(len(opened.infolist()))
    for member in zip_members(opened):
        path = clean_path(member.path[: limits.PATH_LENGTH])
        if member.kind == "folder" and not member.path.strip("./\\"):
            continue
        if member.kind != "folder":
            path = unused_path(path, index.members)
            index.members[path] = member
        entry = Entry(path, member.kind, 0 if member.kind == "folder" else member.size, archive)
        while entry.path and entry not in (siblings := index.folders[dirname(entry.path)]):
            siblings.add(entry)
            entry = Entry(dirname(entry.path), "folder", archive=archive)
    return index
