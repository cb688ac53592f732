"""Runs tasks on a Dask cluster. It shares no files with us: each task carries its upload, and brings back bytes."""

import logging
import threading
from concurrent.futures import BrokenExecutor, Future
from typing import Any

from grader.classroom.machine import MachineInfo, this_machine
from grader.classroom.workers import Task, Value
from grader.errors import UsageError
from grader.rubric.schema import Rubric
from grader.sandbox import missing_layers
from grader.version import __version__

_CONNECT_SECONDS = 30
_WAIT_FOR_WORKERS_SECONDS = 300  # a batch system may take a while to start them
_ONE_AT_A_TIME = threading.Lock()  # grading is not written for threads


class DaskCluster:
    """The workers of the Dask scheduler at an address."""

    def __init__(self, address: str, jobs: int | None) -> None:
        try:
            import distributed
            from distributed.comm.addressing import get_address_host_port
        except ImportError:
            raise UsageError("--scheduler needs Dask: pip install 'matmul-grader[cluster]'") from None
        try:
            get_address_host_port(address)  # a client that is given a malformed one hangs as it closes
        except ValueError:
            raise UsageError(f"--scheduler takes an address such as tcp://HOST:8786, and not {address}") from None
        logging.disable(logging.ERROR)  # Dask logs tracebacks for failures that we put into words
        self._address, self._jobs = address, jobs
        connect: Any = distributed.Client
        self._missing_layers: tuple[str, ...] = ()
        self._killed = distributed.KilledWorker
        self._futures: dict[Any, Future[Any]] = {}
        try:
            self._client = connect(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise UsageError(f"No Dask scheduler answers at {address}: {error}") from None

    @property
    def capacity(self) -> int:
        """Returns how many tasks may be under way: two a worker, so that none waits for the network."""
        return self._jobs or 2 * max(1, len(self._call(self._client.nthreads)))

    def machine(self, choice: str, rubric: Rubric) -> MachineInfo:
        """Returns what all the workers can do. `auto` takes the GPU only if each has one."""
        try:
            self._client.wait_for_workers(1, timeout=_WAIT_FOR_WORKERS_SECONDS)
        except TimeoutError:
            raise UsageError(f"The scheduler at {self._address} has no workers") from None
        machines = self._survey(choice, rubric)
        with_gpu = sum(machine.device == "gpu" for machine in machines)
        warnings = []
        if 0 < with_gpu < len(machines):
            warnings.append(f"Only {with_gpu} of {len(machines)} workers have a GPU, so none was used.")
            machines = self._survey("cpu", rubric)
        if len({machine.experiments_digest for machine in machines}) > 1:
            raise UsageError("The workers would not all grade alike. Give each the same mmgrade and kind of GPU.")
        missing = sorted({layer for machine in machines for layer in machine.missing_layers})
        self._missing_layers = tuple(missing)
        return MachineInfo(machines[0].device, machines[0].experiments_digest, self._missing_layers, tuple(warnings))

    def _survey(self, choice: str, rubric: Rubric) -> list[MachineInfo]:
        answers = self._call(lambda: self._client.run(_describe_worker, __version__, choice, rubric, on_error="return"))
        for worker, answer in answers.items():
            if not isinstance(answer, MachineInfo):
                raise UsageError(f"The worker at {worker} cannot grade: {answer}")
        return list(answers.values())

    def submit(self, task: Task[Value]) -> Future[Value]:
        """Sends a task to the scheduler."""
        remote = self._call(lambda: self._client.submit(_run_on_worker, task, self._missing_layers, pure=False))
        future: Future[Value] = Future()
        self._futures[remote] = future
        remote.add_done_callback(self._deliver)
        return future

    def _deliver(self, remote: Any) -> None:
        future = self._futures.pop(remote)
        try:
            future.set_result(remote.result())
        except self._killed as error:
            future.set_exception(BrokenExecutor(str(error)))
        except UsageError as error:
            future.set_exception(error)
        except BaseException as error:
            future.set_exception(self._failure(error))

    def _call(self, request: Any) -> Any:
        """Makes a request of the scheduler, and puts any failure into words."""
        try:
            return request()
        except Exception as error:
            raise self._failure(error) from error

    def _failure(self, error: BaseException) -> UsageError:
        return UsageError(
            f"The cluster at {self._address} failed ({type(error).__name__}: {error}). "
            "All that was finished is kept, and the same command carries on."
        )

    def close(self) -> None:
        """Disconnects. The cluster keeps running."""
        self._client.close()


def _describe_worker(version: str, choice: str, rubric: Rubric) -> MachineInfo:
    if version != __version__:
        raise UsageError(f"it has mmgrade {__version__}, not {version}")
    return this_machine(choice, rubric)


def _run_on_worker(task: Task[Value], known_missing: tuple[str, ...]) -> Value:
    # A worker may have joined since they were all asked.
    if lacking := [layer for layer in missing_layers() if layer not in known_missing]:
        raise UsageError(
            f"A worker that lacks {' and '.join(lacking)} has joined the cluster. Remove it and run again."
        )
    with _ONE_AT_A_TIME:
        return task()
