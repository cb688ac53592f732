"""Lets the workers of one machine share its GPU, and lets one have it alone while it times a kernel."""

import fcntl
import socket
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from grader.paths import cache_folder

_this_thread = threading.local()


def gpu_shared() -> AbstractContextManager[None]:
    """Waits until nobody has the GPU alone, and keeps anybody from having it so while the block runs."""
    return nullcontext() if getattr(_this_thread, "is_alone", False) else _locked(fcntl.LOCK_SH)


@contextmanager
def gpu_alone() -> Iterator[None]:
    """Waits until no other worker uses the GPU, and holds them all back while the block runs."""
    with _locked(fcntl.LOCK_EX):
        _this_thread.is_alone = True
        try:
            yield
        finally:
            _this_thread.is_alone = False


@contextmanager
def _locked(mode: int) -> Iterator[None]:
    # Everybody waits at a gate, one at a time. Without it, busy sharers would never all be out at once.
    name = f"gpu-{socket.gethostname()}"
    with (cache_folder() / f"{name}.gate").open("w") as gate, (cache_folder() / f"{name}.lock").open("w") as lock:
        try:
            fcntl.flock(gate, fcntl.LOCK_EX)
            fcntl.flock(lock, mode)
            fcntl.flock(gate, fcntl.LOCK_UN)
            yield
        finally:
            fcntl.flock(lock, fcntl.LOCK_UN)  # closing is not enough, if another thread has forked meanwhile
