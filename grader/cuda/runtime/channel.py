"""The protocol on the pipe. grader/cuda/native/channel.cpp is the other end.

The program sends a request: a name, some words, its call stack and perhaps a payload. We send commands on its memory,
and then an answer. The program may write anything on the pipe, so every size is checked before it is used.
"""

import signal
import struct
from enum import IntEnum

from msgspec import Struct

from grader.cuda.runtime.budget import KILLED, MIB
from grader.cuda.runtime.failures import Ended, Frames
from grader.cuda.runtime.process import Process, crash
from grader.cuda.runtime.trace import Ending

MAGIC = 0x4D4D4752
REQUEST = struct.Struct("<II48sQ10Q12I")  # magic, payload size, name, load address, words, frames
_COMMAND = struct.Struct("<4Q")  # verb, address, size, value
_LAST_ADDRESS = (1 << 64) - 1
_MAX_PAYLOAD = 40_000  # a kernel's parameters may take 32,764 bytes


class _Verb(IntEnum):
    ANSWER = 0
    READ = 1
    WRITE = 2
    MAP = 3
    UNMAP = 4
    PROTECT = 5
    PRINT = 6


class Request(Struct, frozen=True):
    name: str
    words: tuple[int, ...]  # unsigned
    frames: Frames
    payload: bytes
    base: int  # where the student's library is loaded


def garbled() -> Ended:
    return Ended(Ending("broke-protocol", KILLED))


def signed(word: int) -> int:
    return word - (1 << 64) if word >> 63 else word


class Channel:
    """Commands with no reply wait in a queue, so that most calls cost a single round trip."""

    def __init__(self, process: Process, payload_bytes: int) -> None:
        self._process = process
        self._queued = bytearray()
        self._payloads, self._most_payloads = 0, payload_bytes

    def next_request(self) -> Request:
        request = self._receive(_MAX_PAYLOAD)
        self._payloads += len(request.payload)
        if self._payloads > self._most_payloads:
            raise Ended(Ending("flooded", KILLED, cause="kernel-arguments", amount=self._most_payloads))
        return request

    def interrupt(self) -> Frames:
        """Asks a program that has passed a limit where it is. It may not say."""
        try:
            self._process.interrupt()
            return self._receive(_MAX_PAYLOAD).frames
        except Ended:
            return ()

    def answer(self, value: int = 0) -> None:
        self._queue(_Verb.ANSWER, value=value)
        self._flush()

    def read(self, address: int, size: int) -> bytes:
        """Memory that is not there crashes the program, as it would inside the real runtime."""
        data = self.read_some(address, size)
        if len(data) < size:
            raise Ended(crash(signal.SIGSEGV, address + len(data)))
        return data

    def read_some(self, address: int, size: int) -> bytes:
        """As much as can be read."""
        self._queue(_Verb.READ, address, size)
        return self._reply(size).payload

    def write(self, address: int, data: bytes) -> None:
        """If the memory is not there, the program reports a crash once it has the answer."""
        self._queue(_Verb.WRITE, address, len(data), data=data)

    def store(self, address: int, layout: str, *values: float) -> None:
        self.write(address, struct.pack("@" + layout, *values))

    def map(self, address: int, size: int) -> bool:
        self._queue(_Verb.MAP, address, size)
        return bool(self._reply(0).words[0])

    def unmap(self, address: int, size: int) -> None:
        self._queue(_Verb.UNMAP, address, size)

    def protect(self, address: int, size: int, protection: int) -> None:
        self._queue(_Verb.PROTECT, address, size, protection)

    def print(self, text: str) -> None:
        """Through the program's own stdout, which keeps the order of its output."""
        data = text.encode(errors="replace")
        self._queue(_Verb.PRINT, size=len(data), data=data)

    def _queue(self, verb: _Verb, address: int = 0, size: int = 0, value: int = 0, data: bytes = b"") -> None:
        self._queued += _COMMAND.pack(verb, min(address, _LAST_ADDRESS), size, value)
        self._queued += data
        if len(self._queued) > MIB:
            self._flush()

    def _flush(self) -> None:
        queued, self._queued = self._queued, bytearray()
        self._process.send(bytes(queued))

    def _reply(self, largest: int) -> Request:
        self._flush()
        reply = self._receive(largest)
        if reply.name != "data":
            raise garbled()
        return reply

    def _receive(self, largest: int) -> Request:
        # The first word alone, so that a few stray bytes are known for garbage at once.
        start = self._process.receive(4)
        if int.from_bytes(start, "little") != MAGIC:
            raise garbled()
        _, size, name, base, *rest = REQUEST.unpack(start + self._process.receive(REQUEST.size - 4))
        if size > largest:
            raise garbled()
        frames = tuple(frame for frame in rest[10:] if frame)
        return Request(
            name.rstrip(b"\0").decode("latin-1"), tuple(rest[:10]), frames, self._process.receive(size), base
        )
