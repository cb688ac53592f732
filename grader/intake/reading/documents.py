"""The files of an upload that may hold the written answers. Which of them do is for the marking to say."""

from posixpath import basename, dirname, join

from grader.intake import names
from grader.intake.reading.solution import may_be_source
from grader.intake.unpacking.unpack import UnpackedUpload, UnreadFile
from grader.rubric.schema import Rubric

_HANDED_OUT: dict[str, dict[str, list[bytes]]] = {}  # a cache, by the rubric's digest


def documents(contents: UnpackedUpload, rubric: Rubric) -> dict[str, bytes]:
    def may_hold_answers(path: str) -> bool:
        is_source = may_be_source(path, rubric.code) if rubric.code else names.is_source(path)
        is_our_report = basename(path) == "report.html" and join(dirname(path), "result.json") in contents.files
        return not (is_source or is_our_report or names.is_tooling(path))

    found = {
        path: data
        for path, data in contents.files.items()
        if may_hold_answers(path) and not _is_as_handed_out(path, data, rubric)
    }
    # An answer that is not found may be in one of these, so it must go to review and not to zero.
    return found | {item.path: item.data or _stand_in(item) for item in contents.unread if may_hold_answers(item.path)}


def _stand_in(item: UnreadFile) -> bytes:
    """For a file whose bytes we do not have. It must not pass for text, or it would be marked as a blank answer."""
    return bytes(64) + f"\nThis is not the student's file, which {item.cause}.\n".encode()


def _is_as_handed_out(path: str, data: bytes, rubric: Rubric) -> bool:
    if rubric.digest not in _HANDED_OUT:
        from grader.rubric.handout import handout_files

        _HANDED_OUT[rubric.digest] = {basename(n): text.encode().split() for n, text in handout_files(rubric).items()}
    words = _HANDED_OUT[rubric.digest].get(basename(path))
    return words is not None and words == data.split()
