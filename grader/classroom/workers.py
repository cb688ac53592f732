"""Runs tasks in worker processes, and tries a task again when its worker dies."""

import ctypes
import os
import shutil
import signal
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import Any, Protocol, TypeVar

from grader.collector import collect_garbage_seldom

Item = TypeVar("Item")
Value = TypeVar("Value")
Task = Callable[[], Value]

ATTEMPTS = 3
_STUCK_SECONDS = 1800  # every stage has far lower limits of its own, so this only ends a fault of ours
_PR_SET_PDEATHSIG = 1
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class WorkerDied(Exception):
    """Stands for the value of a task that killed every worker that tried it."""


class Workers(Protocol):
    """A local pool, or a cluster."""

    @property
    def capacity(self) -> int:
        """Returns how many tasks may be under way at once."""

    def submit(self, task: Task[Value]) -> Future[Value]:
        """Starts a task. The future fails with BrokenExecutor if its worker dies."""

    def close(self) -> None:
        """Stops the workers."""


class LocalPool:
    """Worker processes on this machine, started as they are needed and then kept warm.

    Each has an executor to itself. A death in a shared one would fail every task in it, and hide which was to blame.
    """

    def __init__(self, size: int) -> None:
        self.capacity = size
        self._latest: dict[Any, Future[Any]] = {}  # by executor
        self._folders: dict[Any, str] = {}  # each executor's temporary files
        # A killed worker cannot tidy up, so all their scratch folders lie in one of ours.
        self._scratch = tempfile.TemporaryDirectory(prefix="mmgrade-", ignore_cleanup_errors=True)
        Path(self._scratch.name).chmod(0o711)

    def submit(self, task: Task[Value]) -> Future[Value]:
        """Starts a task in an idle worker, or in a new one."""
        idle = next((executor for executor, future in self._latest.items() if future.done()), None)
        return self._submit_to(idle or self._new_executor(), task)

    def start_early(self, count: int, prepare: Task[None]) -> None:
        """Starts that many workers now. Each counts as idle, and runs `prepare` before its first task."""
        for _ in range(min(count, self.capacity)):
            self._submit_to(self._new_executor(), prepare)
        nothing: Future[None] = Future()
        nothing.set_result(None)
        self._latest = dict.fromkeys(self._latest, nothing)

    def _new_executor(self) -> Any:
        from multiprocessing import resource_tracker

        from loky import ProcessPoolExecutor

        resource_tracker.ensure_running()  # now, since starting it lifts the mask that `_submit_to` sets
        folder = tempfile.mkdtemp(prefix="", dir=self._scratch.name)
        Path(folder).chmod(0o711)
        environment = _ONE_THREAD | {"TMPDIR": folder}
        executor = ProcessPoolExecutor(1, initializer=_become_worker, initargs=(os.getpid(),), env=environment)
        self._folders[executor] = folder
        return executor

    def _submit_to(self, executor: Any, task: Task[Value]) -> Future[Value]:
        # A new worker inherits this mask, so that Ctrl-C draws no traceback from one that is still starting.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            self._latest[executor] = executor.submit(_with_deadline, task)
            return self._latest[executor]
        except BrokenExecutor:
            self._retire(executor)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        return self.submit(task)

    def kill(self, future: Future[Any]) -> None:
        """Ends a task that is still under way, by killing its worker. The future then fails."""
        if not future.done():
            self._retire(next(executor for executor, latest in self._latest.items() if latest is future))

    def _retire(self, executor: Any) -> None:
        """Kills a worker with all that it started, and deletes its temporary files, without waiting for either."""

        def end(folder: str) -> None:
            executor.shutdown(kill_workers=True)
            shutil.rmtree(folder, ignore_errors=True)

        del self._latest[executor]
        threading.Thread(target=end, args=(self._folders.pop(executor),)).start()

    def close(self) -> None:
        """Stops the workers, killing any that is still busy."""
        with ThreadPoolExecutor(self.capacity) as threads:  # each takes a moment to end
            for executor, future in self._latest.items():
                threads.submit(executor.shutdown, kill_workers=not future.done())
        self._scratch.cleanup()


def run_tasks(
    workers: Workers, items: Iterable[Item], task_for: Callable[[Item], Task[Value]]
) -> Iterator[tuple[Item, Value | WorkerDied]]:
    """Yields each item with its task's value, as they finish. Only the tasks under way are held in memory."""
    waiting = iter(items)
    under_way: dict[Future[Value], tuple[Item, int]] = {}
    finished: SimpleQueue[Future[Value]] = SimpleQueue()

    def begin(item: Item, attempt: int) -> None:
        future = workers.submit(task_for(item))
        under_way[future] = (item, attempt)
        future.add_done_callback(finished.put)

    def fill() -> None:
        while len(under_way) < workers.capacity and (item := next(waiting, None)) is not None:
            begin(item, 1)

    fill()
    while under_way:
        future = finished.get()
        item, attempt = under_way.pop(future)
        died = isinstance(future.exception(), BrokenExecutor)
        if died and attempt < ATTEMPTS:
            begin(item, attempt + 1)
            continue
        outcome = WorkerDied(f"its worker died, {ATTEMPTS} times running") if died else future.result()
        fill()
        yield item, outcome


def _become_worker(parent: int) -> None:
    """Makes this process end when its parent does, and suits it to long work."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    collect_garbage_seldom()
    # A worker takes turns with its programs hundreds of times for an upload, and waking one should interrupt no other.
    with suppress(OSError):  # gVisor has only the usual policy
        os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
    if os.getppid() != parent:
        os._exit(1)


def _with_deadline(task: Task[Value]) -> Value:
    signal.alarm(_STUCK_SECONDS)
    try:
        return task()
    finally:
        signal.alarm(0)
