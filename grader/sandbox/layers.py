"""Finds which protections this machine has, and turns a policy into their settings."""

import ctypes
import errno
import math
import os
import resource
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from grader.sandbox import landlock, unprivileged_user
from grader.sandbox.pinning import pin
from grader.sandbox.policy import Policy
from grader.sandbox.refusals import require_matching_rules
from grader.sandbox.toolchain import confining_library, toolchain

_PR_SET_SECCOMP, _MODE_FILTER = 22, 2


class ConfineSettings(NamedTuple):
    """The fields of `Settings` in native/confine.h, in the same order."""

    ruleset: int
    seccomp: int
    user: int
    cpu_seconds: int
    memory_bytes: int
    file_bytes: int
    may_spawn: int


def missing_layers() -> tuple[str, ...]:
    """Returns the names of the protections that this kernel lacks."""
    present = {"Landlock": landlock.version() > 0, "seccomp": _has_seccomp()}
    return tuple(name for name, found in present.items() if not found)


def hides_private_files() -> bool:
    """Returns whether a confined program is kept from files that only this user may read."""
    return landlock.version() > 0 or unprivileged_user.is_possible()


def allowed_paths(policy: Policy, *also_readable: str) -> list[str]:
    """Returns the files and folders that the policy has a rule for."""
    own = (str(path.absolute()) for path in (policy.folder, *policy.readable))
    return [*own, *also_readable, *toolchain().readable]


@contextmanager
def settings(policy: Policy, *also_readable: str) -> Iterator[ConfineSettings]:
    """Yields the settings that enforce a policy. Their Landlock descriptor stays open for the `with` block."""
    limits = policy.limits
    user = unprivileged_user.admit(policy) if not landlock.version() and unprivileged_user.is_possible() else -1
    with landlock.ruleset(policy.folder, (*toolchain().readable, *policy.readable, *also_readable)) as ruleset:
        cpu_seconds = math.ceil(limits.cpu_seconds)
        yield ConfineSettings(
            ruleset,
            int(_has_seccomp()),
            user,
            cpu_seconds,
            limits.memory_bytes,
            limits.file_bytes,
            int(limits.may_spawn),
        )


def environment(policy: Policy) -> dict[str, str]:
    """Returns all the environment variables that a confined program gets."""
    # One arena, since each further one takes 64 MiB of the address space that we limit.
    folder = str(policy.folder.absolute())
    usual = {"PATH": toolchain().search_path, "TMPDIR": folder, "LC_ALL": "C", "MALLOC_ARENA_MAX": "1"}
    return usual | policy.variables


def confine(policy: Policy, keep_fds: Collection[int] | None = None) -> None:
    """Confines the calling process for good. For a forked child, which has only one thread.

    Limits count from what the process has already used. Idle time and output are the parent's to watch. With
    `keep_fds`, every other descriptor is pointed at /dev/null. Raises SandboxRefusal if a rule does not match.
    """
    apply = ctypes.CDLL(str(confining_library()), use_errno=True).mmgrade_confine
    apply.restype = ctypes.c_char_p
    mapped = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    variables = environment(policy)
    if keep_fds is not None:
        _blank_descriptors(keep_fds)
    paths = allowed_paths(policy)
    pin(paths)
    with settings(policy) as base:
        os.chdir(policy.folder)
        os.environ.clear()
        os.environ.update(variables)
        cpu_seconds = base.cpu_seconds + int(time.process_time())
        wanted = base._replace(cpu_seconds=cpu_seconds, memory_bytes=base.memory_bytes + mapped)
        if step := apply((ctypes.c_long * len(wanted))(*wanted), None):
            raise OSError(f"The sandbox failed at {step.decode()}: {os.strerror(ctypes.get_errno())}")
    require_matching_rules(paths)


def _blank_descriptors(kept: Collection[int]) -> None:
    # Closing them would free their numbers, which objects inherited from the parent still hold and may close again.
    with Path(os.devnull).open("r+b") as nothing:
        for descriptor in [int(entry.name) for entry in Path("/proc/self/fd").iterdir()]:
            if descriptor not in kept:
                with suppress(OSError):
                    os.dup2(nothing.fileno(), descriptor)


@cache
def _has_seccomp() -> bool:
    """Returns whether the kernel has seccomp filters. If so, it fails with EFAULT on reading a null one."""
    return bool(landlock.LIBC.prctl(_PR_SET_SECCOMP, _MODE_FILTER, None, 0, 0)) and ctypes.get_errno() == errno.EFAULT
