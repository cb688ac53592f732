"""The two ways that a request goes wrong: one call fails, or the whole run ends."""

from enum import IntEnum

from grader.cuda.runtime.trace import Ending

Frames = tuple[int, ...]  # a call stack as offsets in the student's library, innermost first


class Error(IntEnum):
    """The codes that we give. Each is named as in CUDA, less "cudaError"."""

    Success = 0
    InvalidValue = 1
    MemoryAllocation = 2
    InvalidPitchValue = 12
    InvalidSymbol = 13
    InvalidMemcpyDirection = 21
    MissingConfiguration = 52
    InvalidDeviceFunction = 98
    InvalidDevice = 101
    InvalidResourceHandle = 400
    NotReady = 600
    IllegalAddress = 700
    Assert = 710
    HostMemoryAlreadyRegistered = 712
    HostMemoryNotRegistered = 713
    MisalignedAddress = 716
    LaunchFailure = 719

    @property
    def spelled(self) -> str:
        return f"cudaError{self.name}" if self else ""


class Refused(Exception):
    """The call fails. `cause` is a key of templates/findings/calls.yaml."""

    def __init__(self, cause: str, error: Error = Error.InvalidValue) -> None:
        self.cause = cause
        self.error = error


class Ended(Exception):
    """The run is over. `frames` say where, if at one place."""

    def __init__(self, ending: Ending, frames: Frames = ()) -> None:
        self.ending = ending
        self.frames = frames
