"""Frees the devices of earlier runs. Python collects by the count of objects, and a device is a few very large ones."""

import gc
from mmap import PAGESIZE
from pathlib import Path

_GROWTH_WORTH_COLLECTING = 64 << 20  # bytes
_smallest_since_collecting = float("inf")


def collect_garbage_if_grown() -> None:
    """Collects once the process has grown by much. Collecting before every run would take most of the time."""
    global _smallest_since_collecting
    resident = _resident_bytes()
    if resident - _smallest_since_collecting > _GROWTH_WORTH_COLLECTING:
        gc.collect()
        _smallest_since_collecting = _resident_bytes()
    else:
        _smallest_since_collecting = min(_smallest_since_collecting, resident)


def _resident_bytes() -> int:
    return int(Path("/proc/self/statm").read_bytes().split()[1]) * PAGESIZE
