"""Whether this machine has a GPU that runs our PTX."""

import ctypes
import subprocess
import sys
import threading
from functools import cache
from pathlib import Path

import msgspec

from grader.cuda.devices.gpu.process import warm_up_gpu

OLDEST_CUDA = (13, 0)
OLDEST_CAPABILITY = (7, 5)
NO_DEVICE = 100  # CUDA_ERROR_NO_DEVICE
QUERY_SECONDS = 60

_detecting = threading.Lock()


class Card(msgspec.Struct, frozen=True):
    """What `query.py` learned of the first GPU."""

    status: int = 0
    name: str = ""
    cuda: tuple[int, int] = (0, 0)
    capability: tuple[int, int] = (0, 0)
    maps_memory: bool = False


def gpu_name() -> str | None:
    """Returns the GPU's name, or None if there is none that we can use."""
    with _detecting:
        return _detect()[0]


def gpu_problem() -> str:
    """Returns why `gpu_name` is None, or "" if it is not."""
    with _detecting:
        return _detect()[1]


def expect_gpu() -> None:
    """Starts to look for the GPU, and starts the process that will own it, and returns at once."""
    if _has_driver():
        warm_up_gpu()
        threading.Thread(target=gpu_name, daemon=True).start()


def _has_driver() -> bool:
    try:
        ctypes.CDLL("libcuda.so.1")
    except OSError:
        return False
    return True


@cache
def _detect() -> tuple[str | None, str]:
    if not _has_driver():
        return None, "no NVIDIA driver is installed"
    # Starting the driver opens the GPU and reserves gigabytes of addresses. Our forked children must inherit neither.
    command = [sys.executable, "-I", "-S", str(Path(__file__).with_name("query.py"))]
    try:
        answer = subprocess.run(command, capture_output=True, check=True, timeout=QUERY_SECONDS)
        card = msgspec.json.decode(answer.stdout, type=Card)
    except (subprocess.SubprocessError, msgspec.DecodeError):
        return None, "the NVIDIA driver does not answer"
    problem = _problem(card)
    return None if problem else card.name, problem


def _problem(card: Card) -> str:
    if card.status == NO_DEVICE:
        return "the NVIDIA driver finds no GPU"
    if card.status:
        return f"the NVIDIA driver does not start (CUDA error {card.status})"
    if card.capability < OLDEST_CAPABILITY:
        has, needs = _dotted(card.capability), _dotted(OLDEST_CAPABILITY)
        return f"the {card.name} has compute capability {has}, and {needs} or more is needed"
    if card.cuda < OLDEST_CUDA:
        return f"the NVIDIA driver is for CUDA {_dotted(card.cuda)}, and {_dotted(OLDEST_CUDA)} or later is needed"
    return "" if card.maps_memory else f"the driver of the {card.name} lacks CUDA's virtual memory management"


def _dotted(version: tuple[int, int]) -> str:
    return f"{version[0]}.{version[1]}"
