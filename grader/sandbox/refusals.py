"""Tells when the sandbox has refused something that it was meant to allow, which is never the student's mistake."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from grader.errors import UsageError

_ABSOLUTE_PATH = re.compile(r"""(?<![^\s'"])/[^:\n'"\0]+""")
_MOST_SUSPECTS = 20


class SandboxRefusal(UsageError):
    """A confined program cannot read a path that its policy allows."""


def unmatched_rule(path: str) -> SandboxRefusal:
    """Returns the error for a path that Landlock refuses, although it accepted a rule for it."""
    return SandboxRefusal(
        f"The sandbox cannot read {path}. That is no mistake in the code: Landlock does not work on that file system, "
        "as on the folders that Docker Desktop shares. Move it to Linux's own disk, such as your home folder there. "
        "The grader's environment (installed without -e), XDG_CACHE_HOME and TMPDIR all belong on that disk."
    )


def unreadable_file(path: str) -> SandboxRefusal:
    """Returns the error for a file of ours that is closed to a confined program."""
    return SandboxRefusal(
        f"The sandbox cannot read {path}, which the grader needs. That is no mistake in the code. Make it readable "
        "(chmod a+rX). If it is a link to another folder, install the grader again with copies in place of links."
    )


def require_matching_rules(paths: Iterable[str]) -> None:
    """Raises SandboxRefusal if Landlock keeps this process from one of the paths. The launcher does the same."""
    for path in paths:
        try:
            os.close(os.open(path, os.O_RDONLY | os.O_NONBLOCK))
        except FileNotFoundError:
            continue
        except PermissionError:
            if os.access(path, os.R_OK):  # this asks only the file's mode, so it is Landlock that refuses
                raise unmatched_rule(path) from None


def denied_paths(log: str) -> list[str]:
    """Returns the absolute paths in those lines of a log that speak of a refusal."""
    lines = (line[:5000] for line in log.split("\n") if "Permission denied" in line or "sandbox refuses" in line)
    return [path for line in lines for path in _ABSOLUTE_PATH.findall(line)]


def beneath(paths: Iterable[str | Path], roots: Iterable[str | Path]) -> list[str]:
    """Returns the first few of the paths that lie in one of the roots. Links are not followed."""
    folders = tuple(os.path.normpath(root) + os.sep for root in roots)
    plain = dict.fromkeys(map(os.path.normpath, paths))
    return [path for path in plain if (path + os.sep).startswith(folders)][:_MOST_SUSPECTS]
