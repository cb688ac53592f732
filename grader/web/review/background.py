"""The slow work of the review server, which is kept away from the requests that save decisions."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

from grader.classroom.workers import LocalPool, Task, Value, WorkerDied, run_tasks
from grader.errors import UsageError
from grader.review.store import ReviewStore

_PAUSE_SECONDS = 1.0  # so that a quick run of decisions is drawn once
_PAUSE_FACTOR = 10  # a large class takes long to draw, and saving waits meanwhile, so it is drawn less often


class OutputRefresher:
    """Redraws the reports, grades.csv and the class page soon after decisions are saved."""

    def __init__(self, store: ReviewStore) -> None:
        self._store = store
        self._wanted, self._closing = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()
        self.problem = ""  # why the last redraw failed

    def request(self) -> None:
        """Asks for a redraw, and returns at once."""
        self._wanted.set()

    def close(self) -> None:
        """Redraws once more, and stops."""
        self._closing.set()
        self._wanted.set()
        self._thread.join()

    def _run(self) -> None:
        is_last, pause = False, _PAUSE_SECONDS
        while not is_last:
            self._wanted.wait()
            self._closing.wait(pause)
            self._wanted.clear()
            is_last = self._closing.is_set()
            try:
                pause = max(_PAUSE_SECONDS, _PAUSE_FACTOR * self._refresh())
                self.problem = ""
            except (UsageError, OSError) as error:
                self.problem = str(error)

    def _refresh(self) -> float:
        """Redraws what is out of date. Returns the CPU seconds of the last step, which is on the whole class."""
        state = self._store.read()
        # The lock is let go after each student, so that saving the next decision need not wait for a large group.
        for student in filter(state.is_out_of_date, state.record.students):
            self._store.refresh_student(student)
        start = time.thread_time()
        self._store.refresh()
        return time.thread_time() - start


class SideProcess:
    """Runs tasks in another process, one at a time, since grading and the sandbox are not written for threads."""

    def __init__(self) -> None:
        self._pool = LocalPool(1)
        self._thread = ThreadPoolExecutor(1)  # a worker ends with the thread that started it, so that one must last

    def run(self, task: Task[Value]) -> Value:
        """Returns the task's result."""
        ((_, outcome),) = self._thread.submit(lambda: list(run_tasks(self._pool, [task], lambda task: task))).result()
        if isinstance(outcome, WorkerDied):
            raise UsageError(f"The grader itself failed: {outcome}.")
        return outcome

    def close(self) -> None:
        """Stops the worker."""
        self._pool.close()
        self._thread.shutdown(cancel_futures=True)
