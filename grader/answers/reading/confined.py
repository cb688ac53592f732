"""Runs a document's parser in a confined child process, since a student's file may be made to attack it."""

import os
import select
import signal
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import msgspec

from grader.answers.records import Unreadable

if TYPE_CHECKING:
    from grader.sandbox import Policy

CPU_SECONDS = 10
MEMORY_BYTES = 2**30
STUCK_SECONDS = 300  # only a parser that sleeps gets here, however busy the machine
MAX_REPLY = 40_000_000  # bytes
Parsed = TypeVar("Parsed")
_STARTED, _FAILED = b"+", b"!"  # the child's first byte; the second may also follow the first


class ParserFailure(RuntimeError):
    """A parser of ours could not start. The student's file is not to blame."""


def run_confined(parse: Callable[[], Parsed], kind: type[Parsed]) -> Parsed:
    """Returns what `parse` returns. Raises Unreadable if it fails on the file, or takes too much time or memory."""
    from grader.sandbox import Limits, Policy

    # Python loads codecs, fonts and modules as a parser goes. A module system may put packages anywhere on the path.
    readable = {folder for folder in map(Path, sys.path) if folder.is_absolute() and any(folder.glob("*.dist-info"))}
    readable |= {Path(sys.prefix), Path(sys.base_prefix)}
    with tempfile.TemporaryDirectory(prefix="mmgrade-") as folder:
        policy = Policy(Path(folder), tuple(readable), Limits(cpu_seconds=CPU_SECONDS, memory_bytes=MEMORY_BYTES))
        source, sink = os.pipe()
        if (child := os.fork()) == 0:
            try:
                _parse_in_child(parse, policy, sink)
            finally:
                os._exit(0)
        os.close(sink)
        try:
            reply = _reply(source)
        finally:
            os.close(source)
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
    if not reply.startswith(_STARTED) or reply.startswith(_STARTED + _FAILED):
        cause = reply.partition(_FAILED)[2].decode(errors="replace") or "it ended without a word"
        raise ParserFailure(f"The reader of documents could not start: {cause}")
    try:
        parsed, problem = msgspec.json.decode(reply.removeprefix(_STARTED), type=tuple[msgspec.Raw, str])
        if problem:
            raise Unreadable(problem)
        return msgspec.json.decode(parsed, type=kind)
    except msgspec.DecodeError:
        raise Unreadable(f"could not be read within {CPU_SECONDS} s and {MEMORY_BYTES >> 20:,} MB") from None


def _parse_in_child(parse: Callable[[], object], policy: "Policy", sink: int) -> None:
    from grader.sandbox import confine

    with os.fdopen(sink, "wb", buffering=0) as pipe:
        try:
            confine(policy, keep_fds=[sink])
            pipe.write(_STARTED)
            pipe.write(msgspec.json.encode(_attempted(parse, policy)))
        except Exception as error:
            pipe.write(_FAILED + str(error).encode(errors="replace"))


def _attempted(parse: Callable[[], object], policy: "Policy") -> tuple[object, str]:
    from grader.sandbox.refusals import beneath, denied_paths

    try:
        return parse(), ""
    except ImportError:
        raise
    except Unreadable as cause:
        return None, str(cause)
    except Exception as error:  # each parser has errors of its own, and a damaged file may raise any
        if isinstance(error, PermissionError) and beneath(denied_paths(str(error)), policy.readable):
            raise  # a module, a font or a codec of ours
        return None, "is damaged, locked or in a format that cannot be read"


def _reply(source: int) -> bytes:
    reply, poll = bytearray(), select.poll()
    poll.register(source, select.POLLIN)
    while len(reply) < MAX_REPLY and poll.poll(STUCK_SECONDS * 1000) and (chunk := os.read(source, 2**16)):
        reply += chunk
    return bytes(reply)
