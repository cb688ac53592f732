"""The two ways that a request goes wrong: one CUDA call fails, or the whole run ends."""

import signal
from enum import IntEnum

from grader.cuda.runtime.trace import Ending

CallStack = tuple[int, ...]  # code addresses as offsets in the program's library, innermost first
KILLED = 137  # the exit status that a shell shows for SIGKILL


class CudaError(IntEnum):
    """The error codes that we return. Each is named as in CUDA, without "cudaError"."""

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
    def full_name(self) -> str:
        """The name in CUDA's headers, or "" for success."""
        return f"cudaError{self.name}" if self else ""


class CublasStatus(IntEnum):
    """The failures that cuBLAS's calls return."""

    NOT_INITIALIZED = 1
    INVALID_VALUE = 7
    MAPPING_ERROR = 11
    EXECUTION_FAILED = 13
    NOT_SUPPORTED = 15

    @property
    def full_name(self) -> str:
        """The name in cuBLAS's header."""
        return f"CUBLAS_STATUS_{self.name}"


class CurandStatus(IntEnum):
    """The failures that cuRAND's calls return."""

    NOT_INITIALIZED = 101
    TYPE_ERROR = 103
    LENGTH_NOT_MULTIPLE = 105
    LAUNCH_FAILURE = 201

    @property
    def full_name(self) -> str:
        """The name in cuRAND's header."""
        return f"CURAND_STATUS_{self.name}"


Status = CudaError | CublasStatus | CurandStatus


class CallFailed(Exception):
    """Raised by a handler to make its CUDA call return an error. `cause` becomes `Call.cause`."""

    def __init__(self, cause: str, error: Status = CudaError.InvalidValue) -> None:
        self.cause = cause
        self.error = error


class RunEnded(Exception):
    """Raised anywhere to end the run. `stack` says where the program was, if that is known."""

    def __init__(self, ending: Ending, stack: CallStack = ()) -> None:
        self.ending = ending
        self.stack = stack


def timed_out(cause: str, seconds: float) -> RunEnded:
    """Returns the end of a run that passed a limit on time."""
    return RunEnded(Ending("timed-out", KILLED, cause=cause, amount=seconds))


def flooded(cause: str, limit: int = 0) -> RunEnded:
    """Returns the end of a run that made too much of something, such as calls or output."""
    return RunEnded(Ending("flooded", KILLED, cause=cause, amount=limit))


def unsupported(cause: str, kernel: str = "", amount: int = 0) -> RunEnded:
    """Returns the end of a run that needs something that we lack."""
    return RunEnded(Ending("unsupported", KILLED, kernel, cause=cause, amount=amount))


def crashed(signal_number: int, address: int | None = None) -> RunEnded:
    """Returns the end of a run that a signal stopped. `address` is the memory that it touched."""
    is_known = signal_number in set(signal.Signals)
    name = signal.Signals(signal_number).name if is_known else f"signal {signal_number}"
    return RunEnded(Ending("crashed", 128 + signal_number % 128, name, address=address))


def broke_protocol() -> RunEnded:
    """Returns the end of a run that sent something other than a request on the pipe."""
    return RunEnded(Ending("broke-protocol", KILLED))
