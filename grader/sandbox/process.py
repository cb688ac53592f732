"""Starts a confined program, and watches its limits."""

import errno
import os
import re
import selectors
import shutil
import signal
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import astuple

from grader.sandbox import landlock, usage
from grader.sandbox.fork_server import ForkedProcess, NotStarted, fork_server, forked
from grader.sandbox.layers import allowed_paths, environment, settings
from grader.sandbox.pinning import pin
from grader.sandbox.policy import Limit, Policy
from grader.sandbox.refusals import SandboxRefusal, beneath, denied_paths, unmatched_rule, unreadable_file
from grader.sandbox.toolchain import launcher, toolchain

_CHECK_EVERY = 0.05
_LONGEST_GAP = 0.5  # after a longer one the grader itself was busy or suspended, which is not the program's idleness
_MAX_TASKS = 300  # only reached where the launcher cannot ration them
_LIMIT_SIGNALS: dict[int | None, Limit] = {-signal.SIGXCPU: "cpu", -signal.SIGXFSZ: "output"}
# A refused allocation is no event that we could see, and a compiler's driver hides how its passes ended.
_LIMIT_MESSAGES: dict[Limit, re.Pattern[bytes]] = {
    "memory": re.compile(rb"^(cc1plus: out of memory|virtual memory exhausted|  what\(\):  std::bad_alloc)", re.M),
    "cpu": re.compile(rb"^\S+: [a-z ]+: CPU time limit exceeded", re.M),
    "output": re.compile(rb"^\S+: [a-z ]+: (ld terminated with signal \d+ \[)?File size limit exceeded", re.M),
}
_NO_SPACE = re.compile(rb"No space left on device")
_OUT_OF_RESOURCES = re.compile(
    rb"^(g\+\+|collect2): fatal error: (Killed signal|ld terminated with signal 9|.*v?fork: ).*", re.M
)
_LEAST_DISK_SPACE = 1 << 20
_MOST_REQUEST_BYTES = 200_000  # as one message on a socket of the usual size
_UNMATCHED = "unmatched "  # how the launcher begins its report of a rule that does not match


class Finished(Struct, frozen=True):
    """How a confined program ended, and what it printed. `limit` is the one that stopped it, if any."""

    status: int  # negative for a signal
    stdout: bytes
    stderr: bytes
    limit: Limit = ""


class ConfinedProcess:
    """A running program."""

    def __init__(self, process: ForkedProcess, policy: Policy, started: float) -> None:
        self.process = process
        self._policy = policy
        self._started = started
        self._checked_at = time.monotonic()
        self._idle_since_active = 0.0
        self._active_at = self._checked_at
        self._limit: Limit = ""

    def reset_idle_time(self) -> None:
        """Resets the idle clock: the program has been waiting for us, or has just spoken."""
        self._idle_since_active = 0.0
        self._active_at = time.monotonic()

    def exceeded_limit(self) -> Limit:
        """Returns the limit that the program has passed, or "". Call it a few times a second while waiting."""
        if not self._limit and self.process.poll() is not None:
            self._limit = _LIMIT_SIGNALS.get(self.process.returncode, "")
        elif not self._limit and time.monotonic() - self._checked_at >= _CHECK_EVERY:
            self._limit = self._check_limits()
        return self._limit

    def send_signal(self, number: int) -> None:
        """Sends a signal to the program, if it is still running."""
        if self.process.poll() is None:
            with suppress(OSError):
                os.kill(self.process.pid, number)

    def _check_limits(self) -> Limit:
        now, limits = time.monotonic(), self._policy.limits
        used = usage.of_processes(self.process.pid)
        if not used.is_runnable:
            self._idle_since_active += min(now - max(self._checked_at, self._active_at), _LONGEST_GAP)
        self._checked_at = now
        if used.cpu_seconds >= limits.cpu_seconds:
            return "cpu"
        if used.tasks > _MAX_TASKS:
            return "memory"
        if usage.bytes_written(self._policy.folder, self._started) > limits.file_bytes:
            return "output"
        return "idle" if self._idle_since_active >= limits.idle_seconds else ""


@contextmanager
def start(command: Sequence[str | Path], policy: Policy, descriptors: Sequence[int]) -> Iterator[ConfinedProcess]:
    """Starts a program under a policy, and kills it when the `with` block ends.

    It gets `descriptors` as its 0, 1, 2 and so on. Raises OSError or SandboxRefusal if the program cannot be started,
    which is never the student's doing.
    """
    program, started = _find_program(command[0], policy.folder), time.time()
    _require_disk_space(policy.folder, _LEAST_DISK_SPACE)
    paths = allowed_paths(policy, program)
    variables = map("=".join, environment(policy).items())
    with ExitStack() as stack:
        for descriptor in pin(paths):
            stack.callback(os.close, descriptor)
        with settings(policy, program) as given:
            words = (*map(str, given), policy.folder.absolute(), *paths, "", *variables, "", program, *command[1:])
            process = _launched(words, [fd for fd in (*descriptors, given.ruleset) if fd >= 0])
        stack.callback(process.close, wait=True)
        yield ConfinedProcess(process, policy, started)


def _launched(words: Sequence[str | Path], descriptors: Sequence[int]) -> ForkedProcess:
    request = b"".join(os.fsencode(word) + b"\0" for word in words)
    if request.count(0) != len(words) or len(request) > _MOST_REQUEST_BYTES:
        raise OSError(f"A program's arguments may hold no zero byte, and at most {_MOST_REQUEST_BYTES:,} bytes in all.")
    try:
        return forked(partial(fork_server, (str(launcher()),), {}), request, descriptors)
    except NotStarted as failure:
        if str(failure).startswith(_UNMATCHED):
            raise unmatched_rule(str(failure).removeprefix(_UNMATCHED)) from None
        raise OSError(f"The sandbox could not start a program: {failure}") from None


def run(command: Sequence[str | Path], policy: Policy) -> Finished:
    """Runs a program under a policy, with no input, until it ends or passes a limit."""
    status, stdout, stderr, limit = astuple(_run_to_end(command, policy))
    if status and not limit:
        _raise_if_the_machine_failed(stderr[-2000:], policy)
        require_readable(denied_paths(os.fsdecode(stderr)), policy)
        limit = next((name for name, words in _LIMIT_MESSAGES.items() if words.search(stderr[-2000:])), "")
    return Finished(status, stdout, stderr, limit)


def require_readable(suspects: Iterable[str | Path], policy: Policy) -> None:
    """Raises SandboxRefusal if the policy offers one of these paths for reading, and a real read of it is refused.

    The suspects come from a failed program's messages, which a student can forge. So only the read is believed.
    """
    ours = beneath(suspects, (*policy.readable, *toolchain().readable))
    if ours and (refused := _first_refused(ours, policy)):
        raise unreadable_file(refused)


def can_work_in(folder: Path) -> bool:
    """Returns whether Landlock's rule for a working folder matches."""
    if not landlock.version():
        return True
    with tempfile.TemporaryDirectory(prefix="mmgrade-") as scratch:
        try:
            _first_refused([], Policy(Path(scratch), (folder,)))
        except SandboxRefusal:
            return False
    return True


def _first_refused(paths: Sequence[str], policy: Policy) -> str:
    return os.fsdecode(_run_to_end([launcher(), "--read", *paths], policy).stdout)


def _raise_if_the_machine_failed(last_errors: bytes, policy: Policy) -> None:
    """Raises OSError if a full disk or the out-of-memory killer stopped a build, which is no compile error."""
    if _NO_SPACE.search(last_errors):
        _require_disk_space(policy.folder, policy.limits.file_bytes)
    if policy.limits.may_spawn and (words := _OUT_OF_RESOURCES.search(last_errors)):
        raise OSError(f"This machine is short of memory or processes: {os.fsdecode(words[0])}")


def _require_disk_space(folder: Path, wanted: int) -> None:
    disk = shutil.disk_usage(folder)
    if disk.total and disk.free < wanted:  # some file systems give no figures
        raise OSError(errno.ENOSPC, "The disk is full", str(folder))


def _run_to_end(command: Sequence[str | Path], policy: Policy) -> Finished:
    with ExitStack() as ours:
        with ExitStack() as theirs:
            nothing = theirs.enter_context(Path(os.devnull).open("rb", buffering=0)).fileno()
            (stdout, their_stdout), (stderr, their_stderr) = open_pipe(ours, theirs), open_pipe(ours, theirs)
            child = ours.enter_context(start(command, policy, [nothing, their_stdout, their_stderr]))
        outputs = {stdout: bytearray(), stderr: bytearray()}
        limit = _read_until_end(child, outputs, policy.limits.output_bytes)
        child.process.kill()
        return Finished(child.process.wait(), bytes(outputs[stdout]), bytes(outputs[stderr]), limit)


def _read_until_end(child: ConfinedProcess, outputs: dict[int, bytearray], room: int) -> Limit:
    """Reads up to `room` bytes from these pipes until the program ends. Returns any limit that it passed."""
    limit: Limit = ""
    with selectors.PollSelector() as awaited:
        for descriptor in (*outputs, child.process.fileno()):
            awaited.register(descriptor, selectors.EVENT_READ)
        while not limit and awaited.get_map():
            for key, _ in awaited.select(_CHECK_EVERY):
                if key.fd in outputs and (chunk := os.read(key.fd, 65_536)):
                    outputs[key.fd] += chunk[: max(room, 0)]
                    room -= len(chunk)
                else:
                    awaited.unregister(key.fd)
            limit = "output" if room < 0 else child.exceeded_limit()
    return limit


def open_pipe(reader: ExitStack, writer: ExitStack) -> tuple[int, int]:
    """Makes a pipe, and gives each end to the ExitStack that will close it."""
    reading, writing = os.pipe()
    reader.callback(os.close, reading)
    writer.callback(os.close, writing)
    return reading, writing


def _find_program(name: str | Path, folder: Path) -> str:
    if os.sep in str(name):
        return str(folder.absolute() / name)
    found = shutil.which(name, path=toolchain().search_path) or shutil.which(name)
    if found is None:
        raise FileNotFoundError(f"{name} is not installed")
    return str(found)
