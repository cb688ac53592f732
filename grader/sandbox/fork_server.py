"""A process that loads something slow once, and forks a child for each job. Both ends of it are here.

The server starts afresh, so it has never held a rubric, and it never reads a student's text: only its children do,
once they have confined themselves. It ends, with them, when the grader's end of its socket closes.

A request is some bytes and some descriptors. The last is a socket, on which the server sends the child's id and then
its exit status, or else why it could not start. Closing that socket ends the child. native/launcher.cpp is such a
server too.
"""

import os
import select
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import weakref
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cached_property

from grader.errors import UsageError
from grader.paths import PACKAGE
from grader.sandbox.landlock import LIBC

_INHERITED = ("PATH", "HOME", "XDG_CACHE_HOME", "TMPDIR", "LD_LIBRARY_PATH", "PYTHONHOME")
_MOST_REQUEST_BYTES, _MOST_ANSWER_BYTES, _MOST_DESCRIPTORS = 1 << 16, 1 << 13, 8
_ADDR_NO_RANDOMIZE = 0x0040000
OUR_FAILURE = 70


class ServerDied(OSError):
    """A fork server has ended, which is never the student's doing."""


class NotStarted(OSError):
    """A server could not start a child, for the reason given."""


def python_module(*words: str) -> tuple[str, ...]:
    """Returns the command that runs a module with these arguments."""
    return sys.executable, "-P", "-m", *words


class ForkServer:
    """The server's process, and the socket on which it takes requests."""

    def __init__(self, command: Sequence[str], variables: Mapping[str, str]) -> None:
        self.owner = os.getpid()
        self.control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as the server)
        environment = {name: os.environ[name] for name in _INHERITED if name in os.environ} | dict(variables)
        environment["PYTHONPATH"] = os.pathsep.join([str(PACKAGE.parent), *filter(os.path.isabs, sys.path)])
        with theirs, _fixed_addresses():
            self.process = subprocess.Popen(
                command,
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=self._errors,
                cwd="/",
                env=environment,
                start_new_session=True,  # Ctrl-C is the grader's to handle
            )
        weakref.finalize(self, self.control.close)

    def last_error(self) -> str:
        """Returns the last line that the server or a child wrote to standard error."""
        self._errors.seek(0)
        return self._errors.read()[-1000:].decode(errors="replace").strip().rpartition("\n")[2]


@contextmanager
def _fixed_addresses() -> Iterator[None]:
    """Turns off address randomisation for the processes that this thread starts, and for theirs.

    A variable that was never set often holds part of an old pointer, which must not differ from run to run. Some
    containers refuse the setting, and then only the loader's zeroing of the stack helps.
    """
    before = LIBC.personality(0xFFFFFFFF)
    LIBC.personality(before | _ADDR_NO_RANDOMIZE)
    try:
        yield
    finally:
        LIBC.personality(before)


_servers: dict[tuple[str, ...], ForkServer] = {}
_starting = threading.Lock()


def fork_server(command: tuple[str, ...], variables: Mapping[str, str], dead: ForkServer | None = None) -> ForkServer:
    """Returns this process's server, starting one if there is none or it is `dead`. It gets ready in the background."""
    with _starting:
        known = _servers.get(command)
        if known is None or known is dead or known.owner != os.getpid():
            _servers[command] = ForkServer(command, variables)
        return _servers[command]


class ForkedProcess:
    """A child of a server, with the part of Popen's interface that we use. Its methods may raise `ServerDied`."""

    def __init__(self, server: ForkServer, request: bytes, descriptors: Sequence[int]) -> None:
        self.server = server
        self.returncode: int | None = None
        self._status, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs, suppress(ConnectionError):  # the first question will find that the server is dead
            socket.send_fds(server.control, [request], [*descriptors, theirs.fileno()])

    @cached_property
    def pid(self) -> int:
        """The child's id. This waits for the server to be ready."""
        return self._receive()

    def poll(self) -> int | None:
        """Returns the exit status, or None if the child is still running."""
        with suppress(BlockingIOError):
            return self.wait(socket.MSG_DONTWAIT)
        return None

    def wait(self, flags: int = 0) -> int:
        """Waits for the child to end, and returns its exit status."""
        if self.returncode is None and self.pid:
            self.returncode = self._receive(flags)
        return self.returncode or 0

    def fileno(self) -> int:
        """Returns a descriptor that can be read once the child has ended, if its `pid` has been asked for."""
        return self._status.fileno()

    def kill(self) -> None:
        """Has the server end the child."""
        self._status.shutdown(socket.SHUT_WR)

    def close(self, wait: bool = False) -> None:
        """Ends the child."""
        with self._status, suppress(OSError):
            self.kill()
            if wait:
                self.wait()

    def _receive(self, flags: int = 0) -> int:
        with suppress(ConnectionError):
            if answer := self._status.recv(_MOST_ANSWER_BYTES, flags):
                if not answer.lstrip(b"-").isdigit():
                    raise NotStarted(os.fsdecode(answer))
                return int(answer)
        raise ServerDied(self.server.last_error() or "a process of the grader's was killed, perhaps for lack of memory")


def forked(server: Callable[[ForkServer | None], ForkServer], request: bytes, fds: Sequence[int]) -> ForkedProcess:
    """Starts a child, and waits until it has an id. `server` is asked for a new server once, if its own is dead."""

    def attempt(parent: ForkServer) -> ForkedProcess:
        with ExitStack() as on_failure:
            child = on_failure.enter_context(closing(ForkedProcess(parent, request, fds)))
            child.pid  # noqa: B018 (waits for the server)
            on_failure.pop_all()
        return child

    try:
        return attempt(first := server(None))
    except ServerDied:
        return attempt(server(first))


def serve(work: Callable[[bytes, list[int]], object]) -> None:
    """Calls `work` in a new child for each request on standard input, until that closes. `work` must confine it."""
    control, children = socket.socket(fileno=0), dict[int, int]()  # the status socket of each, by its id
    ending = set[int]()
    woken, wake = os.pipe2(os.O_NONBLOCK)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
    while True:
        watched = {status: pid for pid, status in children.items() if pid not in ending}
        ready = select.select([0, woken, *watched], [], [])[0]
        for pid in filter(None, map(watched.get, ready)):
            os.kill(pid, signal.SIGKILL)
            ending.add(pid)
        if woken in ready:
            os.read(woken, 4096)
            while children and (ended := os.waitpid(-1, os.WNOHANG))[0]:
                ending.discard(ended[0])
                if (status := children.pop(ended[0], None)) is not None:
                    _tell(status, os.waitstatus_to_exitcode(ended[1]))
                    os.close(status)
        if 0 in ready:
            request, descriptors, _, _ = socket.recv_fds(control, _MOST_REQUEST_BYTES, _MOST_DESCRIPTORS)
            if not request:
                for pid in children:
                    os.kill(pid, signal.SIGKILL)
                os._exit(0)
            status = descriptors.pop()
            children[pid := _forked(work, request, descriptors)] = status
            _tell(status, pid)


def _forked(work: Callable[[bytes, list[int]], object], request: bytes, descriptors: list[int]) -> int:
    if pid := os.fork():
        for descriptor in descriptors:
            os.close(descriptor)
        return pid
    try:
        signal.set_wakeup_fd(-1)
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        work(request, descriptors)
        os._exit(0)
    except BaseException as error:
        print(error if isinstance(error, UsageError) else repr(error), file=sys.stderr, flush=True)
    finally:
        os._exit(OUR_FAILURE)


def _tell(status: int, number: int) -> None:
    with suppress(OSError):  # the grader may have lost interest
        os.write(status, b"%d" % number)
