"""One run of `mmgrade grade`."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from functools import cached_property, partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from grader.classroom import enrolment, student
from grader.classroom.cluster import Cluster
from grader.classroom.folder import Folder, load, packed
from grader.classroom.machine import Machine, check_model_solution, refuse_unless_confined, this_machine
from grader.classroom.overrides import EMPTY, Overrides, read_overrides
from grader.classroom.stored import Course, Examined, Judged
from grader.classroom.student import Graded, Job
from grader.classroom.summary import changes, write_summary
from grader.classroom.workers import Forks, LocalPool, Task, ThisProcess, WorkerDied, Workers, core_count, outcomes
from grader.errors import UsageError
from grader.intake import Upload, open_download, read_upload
from grader.reports import ClassNotes, Row
from grader.rubric.schema import Rubric

_WORTH_A_FORK = 10  # uploads to judge again


class Options(Struct, frozen=True):
    device: str = "auto"
    jobs: int | None = None
    roster: Path | None = None
    scheduler: str | None = None
    allow_weak_sandbox: bool = False


class Outcome(Struct, frozen=True):
    rows: list[Row]
    notes: ClassNotes
    ran: int  # the others were judged from stored evidence
    is_regrade: bool
    stale: list[str]  # decisions on an upload that has changed since


Progress = Callable[[int, int], object]  # takes how many are done, and of how many


def grade_class(submissions: Path, out: Path, rubric: Rubric, options: Options, progress: Progress) -> Outcome:
    """Raises UsageError for a wrong call, rubric or machine. A failure on one upload is only that upload's result."""
    folder = Folder(out)
    with ExitStack() as held:
        download = held.enter_context(open_download(enrolment.class_path(submissions, out)))
        download = enrolment.without_outputs(download, submissions, out)
        uploads, notes = enrolment.enrolled(download, options.roster, rubric)
        cluster = held.enter_context(closing(Cluster(options.scheduler, options.jobs))) if options.scheduler else None
        machine = (cluster.machine if cluster else this_machine)(options.device, rubric)
        refuse_unless_confined(
            machine.missing_layers, options.allow_weak_sandbox, "A worker" if cluster else "This machine"
        )
        held.enter_context(folder.grading())
        held.enter_context(folder.writing())
        last = load(folder.course, Course)
        students = tuple(upload.student for upload in uploads)
        overrides = read_overrides(folder.overrides, {*students, *folder.students_on("marks")}, rubric.max_scores)
        if not folder.overrides.exists():
            folder.write(folder.overrides, EMPTY.encode())
        notes = replace(notes, missing_layers=machine.missing_layers, warnings=notes.warnings + machine.warnings)
        course = Course(rubric, machine.device, students, notes)
        if last:
            course = replace(course, scores=last.scores, model_checked=last.model_checked)
        run = _Run(folder, course, machine, overrides, options.jobs, cluster, held)
        return run.whole(uploads, progress)


class _Run:
    def __init__(
        self,
        folder: Folder,
        course: Course,
        machine: Machine,
        overrides: Overrides,
        jobs: int | None,
        cluster: Workers | None,
        held: ExitStack,
    ) -> None:
        self.folder, self.course, self.machine, self.overrides = folder, course, machine, overrides
        self.jobs, self.cluster, self.held = jobs, cluster, held
        self.has_begun = False

    @cached_property
    def pool(self) -> Workers:
        return self.held.enter_context(closing(LocalPool(self.jobs or core_count())))

    def whole(self, uploads: Sequence[Upload], progress: Progress) -> Outcome:
        rows, failures, stale, ran = {}, [], [], 0
        progress(0, len(uploads))
        for graded in self._all_graded(uploads):
            self._save(graded)
            rows[graded.row.student] = graded.row
            ran += graded.ran
            stale += self._stale(graded.row)
            if graded.failure:
                failures.append(f"The grader failed on {graded.row.student} ({graded.failure}).")
            progress(len(rows), len(uploads))
        warnings = [*sorted(failures), *self._departures()]
        ordered = [rows[id] for id in self.course.students]
        changed = tuple(changes(self.course.scores, ordered))
        notes = replace(self.course.notes, changes=changed, warnings=(*self.course.notes.warnings, *warnings))
        write_summary(self.folder, replace(self.course, notes=notes), ordered)
        return Outcome(ordered, notes, ran, bool(self.course.scores), sorted(stale))

    def _all_graded(self, uploads: Sequence[Upload]) -> Iterator[Graded]:
        """First those whose evidence may still be good, which takes no sandbox and no cluster. Then the rest."""
        is_checked = self.course.model_checked == self.machine.experiments
        examined = set(self.folder.students_on("evidence")) if is_checked else set()
        known = [upload for upload in uploads if upload.student in examined]
        to_run = [upload for upload in uploads if upload.student not in examined]
        for upload, outcome in self._judged_again(known):
            if isinstance(outcome, Graded):
                yield outcome
            else:
                to_run.append(upload)
        if to_run:
            yield from self._run_after_check(to_run, is_checked)

    def _judged_again(self, uploads: Sequence[Upload]) -> Iterator[tuple[Upload, Graded | WorkerDied | None]]:
        """The first few are judged here, which loads all that judging needs. Forks then share the rest."""
        shares = min(self.jobs or core_count(), len(uploads) // _WORTH_A_FORK) if len(uploads) > _WORTH_A_FORK else 0
        here = _WORTH_A_FORK if shares > 1 else len(uploads)
        yield from outcomes(ThisProcess(), uploads[:here], self._judging)
        if shares > 1:
            with closing(Forks(shares)) as forks:
                yield from outcomes(forks, uploads[here:], self._judging)

    def _run_after_check(self, uploads: Sequence[Upload], is_checked: bool) -> Iterator[Graded]:
        """The model solution runs beside the first uploads, whose results are held back until it has passed."""
        from grader.cuda.compiler.project import prepare_toolchain  # a regrade never needs it

        rubric, held_back = self.course.rubric, []
        if rubric.code and not self.cluster:
            prepare_toolchain()  # while the workers start
        check = partial(check_model_solution, rubric, self.machine.device)
        items: list[Upload | Rubric] = [*([] if is_checked else [rubric]), *uploads]
        for item, outcome in outcomes(
            self.cluster or self.pool, items, lambda item: self._running(item) if isinstance(item, Upload) else check
        ):
            if isinstance(item, Upload):
                held_back.append(
                    outcome if isinstance(outcome, Graded) else student.failed(self._job(item), str(outcome))
                )
            elif isinstance(outcome, WorkerDied):
                raise UsageError(
                    f"The model solution could not be checked: {outcome}. Is this machine short of memory?"
                )
            else:
                self.course = replace(self.course, model_checked=self.machine.experiments)
                is_checked = True
            while is_checked and held_back:
                yield held_back.pop()

    def _judging(self, upload: Upload) -> Task[Graded | None]:
        return partial(student.graded, self._job(upload), may_run=False)

    def _running(self, upload: Upload) -> Task[Graded | None]:
        job = self._job(upload)
        if self.cluster:
            job = replace(job, submission=read_upload(upload, job.rubric))
        return partial(student.graded, job, may_run=True)

    def _job(self, upload: Upload) -> Job:
        judged = load(self.folder.shelf("marks", upload.student), Judged)
        return Job(
            upload,
            self.course.rubric,
            self.machine.device,
            self.machine.experiments,
            self.overrides.get(upload.student, {}),
            judged.sightings if judged else {},
            judged.result.upload_digest if judged else "",
            load(self.folder.shelf("evidence", upload.student), Examined),
        )

    def _save(self, graded: Graded) -> None:
        if not self.has_begun:  # until now, the last grading stands whole
            self.folder.write(self.folder.course, packed(self.course))
            self.has_begun = True
        if graded.ran:
            shutil.rmtree(self.folder.root / graded.row.student / "upload", ignore_errors=True)
        for name, data in graded.files.items():
            self.folder.write(self.folder.root / name, data)

    def _departures(self) -> Iterator[str]:
        if left := enrolment.set_aside(self.folder, set(self.course.students)):
            yield (
                f"Graded before, but no longer among the uploads, and so left out of the grades: {', '.join(left)}. "
                f"Their reports are now in {self.folder.shelf('left', '')}."
            )

    def _stale(self, row: Row) -> list[str]:
        decisions = self.overrides.get(row.student, {})
        return [f"{row.student} {mark.id}" for mark in row.marks if mark.id in decisions and not mark.decided]
