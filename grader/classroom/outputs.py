"""Draws the files that people read, from the stored records and the decisions, and says which scores changed."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import asdict, replace

from grader.classroom.decisions import first_seen
from grader.classroom.folder import STORE, GradedFolder, encode_record
from grader.classroom.overrides import Overrides
from grader.classroom.stored import TOTAL, ClassRecord, Scores, StudentRecord
from grader.reports import StudentSummary, student_page
from grader.reports.class_report import ClassNotes, class_page
from grader.reports.spreadsheet import grades_csv
from grader.result import Result
from grader.result_file import result_json


def student_files(record: StudentRecord, overrides: Overrides, final: Result) -> dict[str, bytes]:
    """Returns one student's files by path. The record comes last, since it says that the others are up to date."""
    own, adjustments = overrides.of(final.student), overrides.adjustments_of(final.student)
    seen = first_seen(own, record.first_seen, record.result.upload_digest)
    record = replace(record, first_seen=seen, applied=own, applied_adjustments=adjustments)
    return {
        f"{final.student}/report.html": student_page(final).encode(),
        f"{final.student}/result.json": result_json(final),
        f"{STORE}/marks/{final.student}": encode_record(record),
    }


def write_class_files(folder: GradedFolder, record: ClassRecord, rows: Sequence[StudentSummary]) -> None:
    """Writes grades.csv and the class page, and stores the scores that the next regrade is compared with."""
    notes = ClassNotes(title=record.title, folder=str(folder.root.resolve()), **asdict(record.notes))
    folder.write(folder.grades, grades_csv(rows, list(record.max_scores)).encode())
    folder.write(folder.index, class_page(rows, notes).encode())
    scores = {row.student: _scores(row) for row in rows}
    folder.write(folder.class_file, encode_record(replace(record, scores=scores, finished=True)))


def score_changes(before: Mapping[str, Scores], rows: Sequence[StudentSummary]) -> Iterator[str]:
    """Yields a line for each student who is new, or whose scores differ from `before`."""
    for row in rows:
        old, new = before.get(row.student), _scores(row)
        student = with_name(row.student, row.name)
        if old is None and before:
            yield f"{student}: new, {_shown(new[TOTAL])}"
        elif old is not None and old != new:
            criteria = _changed_criteria(old, new)
            yield f"{student}: {_shown(old[TOTAL])} -> {_shown(new[TOTAL])}" + (f" ({criteria})" if criteria else "")


def with_name(student: str, name: str) -> str:
    """Returns a student's id, followed by their name where that is known."""
    return f"{student} ({name})" if name and name != student else student


def _changed_criteria(old: Scores, new: Scores) -> str:
    if None in (old[TOTAL], new[TOTAL]):
        return ""
    changed = [id for id in new | old if id != TOTAL and old.get(id) != new.get(id)]
    lines = [f"{id} {_shown(old.get(id))} -> {_shown(new.get(id))}" for id in changed]
    before, after = _beyond_criteria(old), _beyond_criteria(new)
    return ", ".join(lines + [f"adjustments {before:g} -> {after:g}"] * (before != after))


def _beyond_criteria(scores: Scores) -> float:
    """Returns what penalties and bonuses add to the total."""
    return round((scores[TOTAL] or 0) - sum(score or 0 for id, score in scores.items() if id != TOTAL), 1) + 0


def _scores(row: StudentSummary) -> Scores:
    return {**{mark.id: mark.score for mark in row.marks}, TOTAL: row.score}


def _shown(score: float | None) -> str:
    return "no score" if score is None else f"{score:g}"
