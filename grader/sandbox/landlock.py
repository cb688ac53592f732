"""Landlock rulesets: which files a process may open. The numbers are those of the kernel's linux/landlock.h."""

import ctypes
import os
import stat
import struct
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

LIBC = ctypes.CDLL(None, use_errno=True)
_CREATE_RULESET, _ADD_RULE = 444, 445
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR = 1, 2, 4, 8
_REMOVE_FILE, _MAKE_REGULAR, _TRUNCATE = 1 << 5, 1 << 8, 1 << 14
_OF_FILES = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
_READ = _EXECUTE | _READ_FILE | _READ_DIR
# No links, pipes or folders: the grader reads and deletes what the program leaves behind.
_WRITE = _READ | _WRITE_FILE | _REMOVE_FILE | _MAKE_REGULAR | _TRUNCATE


@cache
def version() -> int:
    """Returns the version of this kernel's Landlock, or 0 if it has none."""
    return max(0, int(LIBC.syscall(_CREATE_RULESET, None, ctypes.c_size_t(0), 1)))


@contextmanager
def ruleset(folder: Path, readable: Iterable[str | Path]) -> Iterator[int]:
    """Yields a descriptor for rules that allow writing in `folder` and reading `readable`; -1 without Landlock."""
    if not version():
        yield -1
        return
    files = (1 << {1: 13, 2: 14, 3: 15, 4: 15}.get(version(), 16)) - 1
    tcp = 0b11 if version() >= 4 else 0
    signals_and_sockets = 0b11 if version() >= 6 else 0
    handled = struct.pack("=QQQ", files, tcp, signals_and_sockets)
    descriptor = _checked(LIBC.syscall(_CREATE_RULESET, handled, ctypes.c_size_t(len(handled)), 0))
    try:
        _allow(descriptor, folder, _WRITE & files)
        _allow(descriptor, os.devnull, _READ_FILE | _WRITE_FILE)
        for path in readable:
            _allow(descriptor, path, _READ)
        yield descriptor
    finally:
        os.close(descriptor)


def _allow(descriptor: int, path: str | Path, rights: int) -> None:
    try:
        opened = os.open(path, os.O_PATH)
    except FileNotFoundError:
        return
    try:
        if not stat.S_ISDIR(os.fstat(opened).st_mode):
            rights &= _OF_FILES
        _checked(LIBC.syscall(_ADD_RULE, descriptor, 1, struct.pack("=Qi", rights, opened), 0))
    finally:
        os.close(opened)


def _checked(returned: int) -> int:
    if returned < 0:
        raise OSError(ctypes.get_errno(), f"Landlock refused a rule: {os.strerror(ctypes.get_errno())}")
    return returned
