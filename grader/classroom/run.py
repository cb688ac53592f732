"""One run of `mmgrade grade`."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from grader.classroom import enrolment
from grader.classroom.cluster import DaskCluster
from grader.classroom.decision_file import DecisionFile, LostChoice
from grader.classroom.folder import GradedFolder, encode_record, read_if_intact
from grader.classroom.forgotten import refuse_forgotten_options
from grader.classroom.identical import identical_groups
from grader.classroom.machine import MachineInfo, check_model_solution, refuse_weak_sandbox, this_machine
from grader.classroom.outputs import score_changes, write_class_files
from grader.classroom.overrides import Overrides
from grader.classroom.stored import ClassRecord, EvidenceRecord, GradingNotes, StudentRecord
from grader.classroom.student import GradedUpload, GradingJob, grade_upload, grader_error, rescore_upload
from grader.classroom.workers import LocalPool, Task, WorkerDied, run_tasks
from grader.errors import UsageError
from grader.intake import Upload, read_upload
from grader.intake.download.layout import FolderLayout
from grader.reports import StudentSummary
from grader.rubric.save import rubric_files
from grader.rubric.schema import Rubric

_MOST_RESCORED_HERE = 150  # for fewer uploads, starting the workers takes longer than the scoring
Progress = Callable[[int, int], object]  # takes how many are done, and of how many


class GradingOptions(Struct, frozen=True):
    """The options of `mmgrade grade`."""

    rubric: str | None = None  # as it was typed; None if the default stands in
    device: str = "auto"
    jobs: int | None = None
    roster: Path | None = None
    scheduler: str | None = None
    allow_weak_sandbox: bool = False
    layout: FolderLayout | None = None
    lost: LostChoice | None = None


class ClassOutcome(Struct, frozen=True):
    """What to tell the instructor when the class is graded."""

    rows: list[StudentSummary]
    notes: GradingNotes
    ran: int  # the others were scored from stored evidence
    is_regrade: bool
    stale: list[str]  # decisions on an upload that has changed since


def grade_class(
    submissions: Path, out: Path, rubric: Rubric, options: GradingOptions, pool: LocalPool, progress: Progress
) -> ClassOutcome:
    """Grades every upload into `out`. A failure on one upload is only that upload's result.

    Raises UsageError for a wrong call, rubric or machine.
    """
    folder = GradedFolder(out)
    refuse_forgotten_options(folder, None if options.rubric else rubric, bool(options.roster))
    with folder.regrade_noted(), ExitStack() as stack:
        uploads, notes, needs_roster = stack.enter_context(
            enrolment.enrolled(submissions, folder, rubric, options.roster, options.layout)
        )
        cluster = None
        if options.scheduler:
            cluster = stack.enter_context(closing(DaskCluster(options.scheduler, options.jobs)))
        machine = (cluster.machine if cluster else this_machine)(options.device, rubric)
        where = "A worker" if cluster else "This machine"
        refuse_weak_sandbox(machine.missing_layers, options.allow_weak_sandbox, where)
        notes = replace(notes, missing_layers=machine.missing_layers, warnings=notes.warnings + machine.warnings)
        stack.enter_context(folder.grading_lock())
        record = replace(
            _new_class_record(folder, rubric, machine, uploads, notes),
            rubric_option=options.rubric or rubric.name,
            needed_roster=str(options.roster) if needs_roster else "",
        )
        overrides = DecisionFile(folder, record).sync(options.lost)
        return _ClassRun(folder, record, rubric, machine, overrides, pool, cluster).grade(uploads, progress)


def _new_class_record(
    folder: GradedFolder, rubric: Rubric, machine: MachineInfo, uploads: Sequence[Upload], notes: GradingNotes
) -> ClassRecord:
    last = read_if_intact(folder.class_file, ClassRecord)
    return ClassRecord(
        title=rubric.title or rubric.name,
        max_scores=rubric.max_scores,
        late=rubric.late,
        rubric_files=rubric_files(rubric),
        device=machine.device,
        students=tuple(upload.student for upload in uploads),
        notes=notes,
        scores=last.scores if last else {},
        model_checked=last.model_checked if last else "",
    )


class _ClassRun:
    """Hands out the uploads to the workers, and writes what comes back."""

    def __init__(
        self,
        folder: GradedFolder,
        record: ClassRecord,
        rubric: Rubric,
        machine: MachineInfo,
        overrides: Overrides,
        pool: LocalPool,
        cluster: DaskCluster | None,
    ) -> None:
        self.folder, self.record, self.rubric, self.machine = folder, record, rubric, machine
        self.overrides, self.pool, self.cluster = overrides, pool, cluster

    @property
    def model_is_checked(self) -> bool:
        return self.record.model_checked == self.machine.experiments_digest

    def grade(self, uploads: Sequence[Upload], progress: Progress) -> ClassOutcome:
        done: dict[str, GradedUpload] = {}
        progress(0, len(uploads))
        for graded in self._rescore_then_run(uploads):
            if not done:  # until now the last grading stood whole, and from now the class is marked unfinished
                self.folder.write(self.folder.class_file, encode_record(self.record))
            if graded.ran:
                shutil.rmtree(self.folder.root / graded.row.student / "upload", ignore_errors=True)
            self.folder.write_all(graded.files)
            done[graded.row.student] = replace(graded, files={})
            progress(len(done), len(uploads))
        return self._finish([done[student] for student in self.record.students])

    def _finish(self, everyone: Sequence[GradedUpload]) -> ClassOutcome:
        rows = [graded.row for graded in everyone]
        warnings = [
            f"The grader failed on {graded.row.student} ({graded.failure})." for graded in everyone if graded.failure
        ]
        if departed := enrolment.set_aside_departed(self.folder, set(self.record.students)):
            warnings.append(
                f"Graded before, but no longer among the uploads, so left out of the grades: {', '.join(departed)}. "
                f"Their reports are now in {self.folder.stored('left', '')}."
            )
        notes = replace(
            self.record.notes,
            changes=tuple(score_changes(self.record.scores, rows)),
            warnings=(*self.record.notes.warnings, *warnings),
            identical=identical_groups({graded.row.student: graded.work_digest for graded in everyone}),
        )
        write_class_files(self.folder, replace(self.record, notes=notes), rows)
        stale = [
            f"{row.student} {mark.id}"
            for row in rows
            for mark in row.marks
            if mark.id in self.overrides.of(row.student) and not mark.decided
        ]
        return ClassOutcome(rows, notes, sum(graded.ran for graded in everyone), bool(self.record.scores), stale)

    def _rescore_then_run(self, uploads: Sequence[Upload]) -> Iterator[GradedUpload]:
        """Yields first the uploads whose evidence still holds, which take no sandbox and no cluster."""
        has_evidence = set(self.folder.students_in("evidence")) if self.model_is_checked else set()
        to_run = [upload for upload in uploads if upload.student not in has_evidence]
        for upload, outcome in self._rescore([upload for upload in uploads if upload.student in has_evidence]):
            if isinstance(outcome, GradedUpload):
                yield outcome
            else:
                to_run.append(upload)
        if to_run:
            yield from self._run(to_run)

    def _rescore(self, uploads: Sequence[Upload]) -> Iterator[tuple[Upload, GradedUpload | WorkerDied | None]]:
        if len(uploads) <= _MOST_RESCORED_HERE or self.pool.capacity == 1:
            return ((upload, rescore_upload(self._job(upload))) for upload in uploads)
        return run_tasks(self.pool, uploads, lambda upload: partial(rescore_upload, self._job(upload)))

    def _run(self, uploads: Sequence[Upload]) -> Iterator[GradedUpload]:
        """Runs the model solution beside the first uploads, whose results are held back until it has passed."""
        held_back = []
        items: list[Upload | Rubric] = [*([] if self.model_is_checked else [self.rubric]), *uploads]
        for item, outcome in run_tasks(self.cluster or self.pool, items, self._task):
            if isinstance(item, Upload):
                graded = outcome if isinstance(outcome, GradedUpload) else grader_error(self._job(item), str(outcome))
                held_back.append(graded)
            elif isinstance(outcome, WorkerDied):
                raise UsageError(
                    f"The model solution could not be checked: {outcome}. Is this machine short of memory?"
                )
            else:
                self.record = replace(self.record, model_checked=self.machine.experiments_digest)
            while self.model_is_checked and held_back:
                yield held_back.pop()

    def _task(self, item: Upload | Rubric) -> Task[GradedUpload | None]:
        """Returns the task that grades an upload, or that checks a rubric's model solution."""
        if not isinstance(item, Upload):
            return partial(check_model_solution, item, self.machine.device)
        submission = read_upload(item, self.rubric) if self.cluster else None
        return partial(grade_upload, replace(self._job(item), submission=submission))

    def _job(self, upload: Upload) -> GradingJob:
        last = read_if_intact(self.folder.stored("marks", upload.student), StudentRecord)
        return GradingJob(
            upload=upload,
            rubric=self.rubric,
            device=self.machine.device,
            experiments_digest=self.machine.experiments_digest,
            overrides=self.overrides.only(upload.student),
            first_seen=last.first_seen if last else {},
            last_upload_digest=last.result.upload_digest if last else "",
            stored_evidence=read_if_intact(self.folder.stored("evidence", upload.student), EvidenceRecord),
        )
