"""Divides a folder or archive into students' uploads, and accounts for every file that is left over."""

import shutil
import tempfile
import warnings
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import datetime
from pathlib import Path
from posixpath import join

from msgspec.structs import replace

from grader.errors import UsageError
from grader.intake import limits, names
from grader.intake.download import course_systems, layout
from grader.intake.download.canvas import report_format
from grader.intake.limits import UnreadableFileError
from grader.intake.reading.read import whole_upload
from grader.intake.unpacking import archives
from grader.intake.unpacking.entries import DownloadEntry, entry_at, forget_zips, zip_top
from grader.intake.upload import Download, Upload, UploadItem
from grader.rubric.schema import Code
from grader.wording import finding

_DEEPEST = 8  # enclosing folders
_MANY_LOOSE_FILES = 5  # bare files of one kind: so many are uploads, and not the instructor's own
_MOST_SECTIONS = 20  # among more entries than this, none is taken for a class of its own


@contextmanager
def open_download(path: Path, code: Code | None = None) -> Iterator[Download]:
    """Opens a class's folder or archive, or one student's. Its uploads can be read until the block ends.

    `code` is the rubric's. A folder that holds its files is then one student's, whatever the folder is called.
    """
    path = Path(path)
    if not path.exists():
        raise UsageError(f"{path}: there is no such folder or file")
    with ExitStack() as cleanup:
        cleanup.callback(forget_zips)
        try:
            download = _DownloadSplitter(cleanup, code).download(path)
        except UnreadableFileError as cause:
            raise UsageError(f"{path} {cause}") from cause
        yield download


class _DownloadSplitter:
    """Walks down a download, collecting the students' uploads and the files that are nobody's."""

    def __init__(self, cleanup: ExitStack, code: Code | None) -> None:
        self.cleanup, self.code = cleanup, code
        self.uploads: list[Upload] = []
        self.unclaimed: list[str] = []
        self.system = ""

    def download(self, path: Path) -> Download:
        """Returns the uploads under `path`."""
        top = entry_at(path)
        entries = self._listing(top) if layout.is_container(top) else None
        if entries is None or _is_one_upload(entries, self.code):
            return Download((whole_upload(path),))
        self._add_class(entries, "", depth=0)
        uploads = _one_upload_per_student(self.uploads)
        if top.kind == "file" and len(uploads) <= 1 and not self.system and not layout.is_named_as_class(top):
            return Download((whole_upload(path),))
        parts = [upload.parts[0].entry for upload in uploads if not self.system]
        if self.code and layout.is_project(top, entries, parts, self.code):
            return Download((whole_upload(path),))
        return Download(uploads, tuple(sorted(self.unclaimed)), self.system)

    def _add_class(self, entries: list[DownloadEntry], where: str, depth: int) -> None:
        """Adds the uploads among the entries of one class or section, which lies at `where`."""
        work = _without_clutter(entries)
        system, claims = course_systems.recognise(work)
        self.system = self.system or system
        self.uploads += [upload for uploads in claims.values() for upload in uploads]
        rest = [entry for entry in work if entry not in claims]
        containers = [entry for entry in rest if layout.is_container(entry)]
        students = []
        # What stands beside a student's folder is a student's too, unless a course system named its contents.
        are_students = len(containers) > 1 and any(layout.is_student_folder(entry, self.code) for entry in containers)
        for entry in containers:
            inner = None if system or depth == _DEEPEST else self._entries_if_class(entry, len(containers), depth)
            if inner is None or (are_students and not self._is_section(inner)):
                students.append(entry)
            else:
                self._add_class(inner, join(where, entry.name), depth + 1)
        loose = [] if system else _loose_uploads(rest, students, len(containers))
        self.uploads += [Upload(layout.owner(entry), (UploadItem("", entry),)) for entry in students]
        self.uploads += [Upload(student, (UploadItem(entry.name, entry),)) for student, entry in loose]
        taken = {*claims, *containers, *(entry for _, entry in loose)}
        self.unclaimed += [_display_name(where, entry) for entry in entries if entry not in taken]

    def _entries_if_class(
        self, entry: DownloadEntry, siblings: int, depth: int, is_only_child: bool = False
    ) -> list[DownloadEntry] | None:
        """Returns the entry's children if it encloses a class or a section, and None if it is one student's."""
        named = layout.is_named_as_class(entry)
        if siblings > _MOST_SECTIONS or not (siblings == 1 or is_only_child or named) or depth == _DEEPEST:
            return None
        try:
            entries = self._listing(entry)
        except UnreadableFileError:
            return None  # it is then a student's upload, and refused as one
        work = _without_clutter(entries)
        is_project = siblings > 1 and not layout.is_section(entry, entries, self.code)
        if not course_systems.is_download(work) and (is_project or layout.is_solution(work, self.code)):
            return None
        is_top_of_zip = bool(entry.archive) and "/" not in entry.path and entry.kind == "folder"
        if course_systems.is_download(work) or layout.is_class(
            work, named or is_top_of_zip or not layout.may_be_student_name(entry)
        ):
            return entries
        inner = [child for child in work if layout.is_container(child)]
        if len(inner) == 1 and not layout.is_one_upload(work):
            # Among several, a name such as ada-ece408 is a student's, and only a section may have one student.
            may_be_class = named and (siblings == 1 or "section" in entry.name.lower())
            is_class_of_one = (
                may_be_class and not any(map(layout.is_loose_work, work)) and layout.may_be_student_name(inner[0])
            )
            if is_class_of_one or self._entries_if_class(inner[0], siblings, depth + 1, True) is not None:
                return entries
        return None

    def _is_section(self, entries: list[DownloadEntry]) -> bool:
        """Returns whether a folder that stands beside students' folders is surely a class of its own."""
        work = _without_clutter(entries)
        return course_systems.is_download(work) or layout.holds_students(work, self.code)

    def _listing(self, entry: DownloadEntry) -> list[DownloadEntry]:
        with archives.explaining_damage():
            if entry.kind == "folder":
                return entry.children()
            with entry.open() as stream:
                is_zip = archives.is_zip(stream.read(archives.HEAD_BYTES))
            return zip_top(entry.path if is_zip and not entry.archive else self._as_zip(entry, is_zip)).children()

    def _as_zip(self, entry: DownloadEntry, is_zip: bool) -> str:
        """Copies a tar, or a zip in a zip, into a temporary zip, which can be read one student at a time."""
        copy = self.cleanup.enter_context(tempfile.NamedTemporaryFile(prefix="mmgrade-", suffix=".zip"))  # noqa: SIM115
        budget = archives.UnpackBudget(limits.DOWNLOAD_FILES, min(limits.DOWNLOAD_BYTES, _largest_unpacked_size(entry)))
        with entry.open() as stream:
            if is_zip:
                budget.count_bytes(entry.size)
                shutil.copyfileobj(stream, copy)
            else:
                # zipfile warns of a name that comes twice, and we keep both.
                with zipfile.ZipFile(copy, "w") as target, warnings.catch_warnings(action="ignore"):
                    for member in archives.stream_members(stream, names.stem(entry.name), budget):
                        budget.count_files(1)
                        _copy_member(member, target)
        copy.flush()
        return copy.name


def _is_one_upload(entries: list[DownloadEntry], code: Code | None) -> bool:
    work = _without_clutter(entries)
    return not course_systems.is_download(work) and (layout.is_one_upload(work) or layout.is_solution(work, code))


def _largest_unpacked_size(entry: DownloadEntry) -> int:
    """Returns how much may be unpacked. The archive may prove to be one student's bomb, and must not fill the disk."""
    return max(limits.HELD_BYTES, 50 * entry.size)


def _copy_member(member: archives.ArchiveMember, target: zipfile.ZipFile) -> None:
    info = zipfile.ZipInfo(names.readable(member.path) + ("/" if member.kind == "folder" else ""))
    info.external_attr = 0o120777 << 16 if member.kind in ("link", "special") else 0
    with target.open(info, "w", force_zip64=True) as written:
        if member.kind == "file":
            shutil.copyfileobj(member.open(), written)


def _without_clutter(entries: Sequence[DownloadEntry]) -> list[DownloadEntry]:
    return [entry for entry in entries if not entry.name.startswith(".") and not _is_clutter(entry)]


def _is_clutter(entry: DownloadEntry) -> bool:
    return names.is_clutter(entry.name) and not course_systems.is_download([entry])


def _loose_uploads(
    entries: Sequence[DownloadEntry], students: Sequence[DownloadEntry], containers: int
) -> list[tuple[str, DownloadEntry]]:
    """Returns the bare files that are uploads, each with its student.

    Those are files named after a student's folder beside them, and the files of a class that hands in bare files.
    """
    known = {names.folded(layout.owner(entry)): layout.owner(entry) for entry in students}
    joined, others = [], []
    for entry in filter(layout.is_loose_work, entries):
        name = names.folded(layout.owner(entry))
        starts = [name, *(name[:i] for i in range(len(name) - 1, 0, -1) if name[i] in "_-. ")]
        if student := next((known[start] for start in starts if start in known), None):
            joined.append((student, entry))
        elif layout.may_be_student_name(entry):
            others.append((layout.owner(entry), entry))
    kinds = Counter(names.suffix(entry.name) for _, entry in others)
    usual = {
        kind
        for kind, count in kinds.items()
        if kind in layout.WHOLE_UPLOAD_SUFFIXES or count >= _MANY_LOOSE_FILES or len(others) > containers
    }
    return joined + [(student, entry) for student, entry in others if names.suffix(entry.name) in usual]


def _display_name(where: str, entry: DownloadEntry) -> str:
    ending = {"folder": "/", "link": " (a link, which is not followed)", "special": " (not an ordinary file)"}
    return names.readable(join(where, entry.name)) + ending.get(entry.kind, "")


def _one_upload_per_student(uploads: Sequence[Upload]) -> tuple[Upload, ...]:
    """Gives each upload a safe id, and merges those whose ids differ at most in letter case."""
    by_student = defaultdict(list)
    for upload in uploads:
        student = names.safe_id(upload.student)
        by_student[student.casefold()].append(replace(upload, student=student))
    return tuple(_combined(found) for _, found in sorted(by_student.items()))


def _combined(uploads: list[Upload]) -> Upload:
    """Merges one student's uploads. Where their times are known, only the latest attempt is kept."""
    if len(uploads) == 1:
        return uploads[0]
    times = {upload.submitted_at for upload in uploads if upload.submitted_at}
    latest = max(times, key=datetime.timestamp, default=None)
    current = [upload for upload in uploads if upload.submitted_at in (latest, None)]
    earlier = [upload for upload in uploads if upload.submitted_at not in (latest, None)]
    parts = [part for upload in current for part in upload.parts]
    notes = current[0].notes
    if latest and earlier:
        notes += (
            finding("upload.latest-attempt", "note", count=len(times), when=f"{latest:%Y-%m-%d %H:%M %Z}".strip()),
        )
    if len(parts) > 1 and any(not upload.origin for upload in current):
        notes += (finding("upload.merged", "note", paths=[names.readable(part.entry.name) for part in parts]),)
    set_aside = [name for upload in uploads for name in upload.set_aside]
    set_aside += [_display_name("", part.entry) for upload in earlier for part in upload.parts]
    # Canvas shows the report under the name of the file that `origin` names, so take the one that suits it best.
    named = [upload for upload in current if upload.origin] or current
    return replace(
        min(named, key=lambda upload: report_format(upload.origin)),
        parts=tuple(UploadItem(part.name or names.readable(part.entry.name), part.entry) for part in parts),
        marked_late=any(u.marked_late for u in current) if any(u.marked_late is not None for u in current) else None,
        set_aside=tuple(set_aside),
        notes=notes,
    )
